/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads rows of nothing but 0 and 1, which all look alike, eight bytes at a time. */
#pragma once

#include <stdbool.h>

#include "base/words.h"

/* level_pattern_match() may read this many bytes. */
enum { LEVEL_PATTERN_BYTES = 256 };

typedef struct {
	uint64_t expected; /* these eight bytes of a row in which all levels are 0 */
	uint64_t fixed;    /* the bits that every row shares with it */
	unsigned first_channel;
	uint8_t levels[256]; /* from a bit for each byte to a bit for each of the channels among
	                        them */
} PatternWord;

typedef struct {
	size_t row_bytes; /* with its line end; 0: there is no pattern */
	PatternWord words[LEVEL_PATTERN_BYTES / 8];
} LevelPattern;

/* `offsets` are the places of the channels' digits in a model row, in rising order. */
void level_pattern_init(LevelPattern *pattern, const char *row, size_t size, const size_t *offsets,
                        size_t channels);

static inline bool level_pattern_match(const LevelPattern *pattern, size_t word_count,
                                       const char *row, uint64_t *levels)
{
	uint64_t wrong = 0;

	*levels = 0;
#pragma GCC unroll 4
	for (size_t i = 0; i < word_count; i++) {
		const PatternWord *word = &pattern->words[i];
		uint64_t difference = load_word(row + 8 * i) ^ word->expected;
		/* The multiplication gathers the lowest bit of every byte in the top byte. */
		uint64_t ones = (difference & EVERY_BYTE(1)) * UINT64_C(0x0102040810204080) >> 56;

		wrong |= difference & word->fixed;
		*levels |= (uint64_t)word->levels[ones] << word->first_channel;
	}
	return !wrong;
}
