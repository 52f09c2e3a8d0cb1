/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The first words on a data line, to show what it carries. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { GLIMPSE_WORDS = 64 };

/* Starts as all zeros. */
typedef struct {
	uint32_t words[GLIMPSE_WORDS];
	size_t count;
	bool has_more;
} Glimpse;

void glimpse_add(Glimpse *glimpse, uint32_t word);

/* Whether the words differ, apart from the first, which the capture may have cut. */
bool glimpse_varies(const Glimpse *glimpse);

/* The share of its words that are, under the mask, characters of plain text. */
double glimpse_text_share(const Glimpse *glimpse, uint32_t mask);

bool glimpse_is_text(const Glimpse *glimpse);

/* Text in quotes, or else words in hex. It is ASCII, and fits on a line. */
char *glimpse_describe(const Glimpse *glimpse, unsigned word_bits);
