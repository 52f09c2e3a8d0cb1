/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The numbers of deflate (RFC 1951) that our two encoders of runs share. */
#pragma once

#include <glib.h>

#include "base/words.h"

enum { MIN_MATCH = 3, MAX_MATCH = 258 };
enum { END_OF_BLOCK = 256, FIRST_LENGTH = 257, LONGEST_LENGTH = 285 };

/* The lowest bit comes first. */
typedef struct {
	uint32_t bits;
	unsigned count;
} Code;

/* What a stored block of no bytes has after its three bits of header and the padding. */
#define EMPTY_STORED_LENGTHS ((Code){ 0xffff0000, 32 })

/* Lengths and distances are a symbol and extra bits, with 2^`group_bits` symbols to an octave. */
static inline unsigned split_number(uint32_t number, unsigned group_bits, Code *extra)
{
	unsigned count = MAX(g_bit_storage(number), group_bits + 1) - (group_bits + 1);

	*extra = (Code){ number & (uint32_t)low_bits(count), count };
	return (count << group_bits) + (number >> count);
}

static inline unsigned length_symbol(uint32_t length, Code *extra)
{
	*extra = (Code){ 0 };
	return length == MAX_MATCH ? LONGEST_LENGTH
	                           : FIRST_LENGTH + split_number(length - MIN_MATCH, 2, extra);
}
