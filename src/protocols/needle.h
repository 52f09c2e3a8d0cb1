/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Bytes to look for in a transaction, as users write them: in hex or as text. */
#pragma once

#include "protocols/transaction.h"

enum { MAX_NEEDLE_BYTES = 256 };

typedef struct {
	unsigned fields; /* BIT(WordsField) for each in which they may come */
	bool is_text;
	size_t size;
	uint8_t bytes[MAX_NEEDLE_BYTES], masks[MAX_NEEDLE_BYTES]; /* bits outside a mask are 0 */
} Needle;

/*
 * Both add to a needle that starts as all zeros. An error's text follows the value in quotes.
 * With `word_bits` 0, hex is checked only for its digits, of which ? stands for any.
 */
bool needle_read_hex(Needle *needle, const char *hex, size_t word_bits, GError **error);
bool needle_read_text(Needle *needle, const char *text, GError **error);

/* False if it asks for a bit that words of this size do not have. */
bool needle_fits_words(const Needle *needle, size_t word_bits);
