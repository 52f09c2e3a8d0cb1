/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Puts values into the logic part of a state. States and wide values need one spare word. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "base/words.h"

/* `mask` has the value's bits set, from bit 0. There is no branch for the word boundary. */
static inline void state_put_bits(uint64_t *state, size_t position, uint64_t mask, uint64_t value)
{
	uint64_t *word = state + position / 64;
	unsigned shift = position % 64;

	value &= mask;
	word[0] = (word[0] & ~(mask << shift)) | value << shift;
	word[1] = (word[1] & ~(mask >> 1 >> (63 - shift))) | value >> 1 >> (63 - shift);
}

/* A value of any width. Bits beyond `word_count` words are 0. */
typedef struct {
	const uint64_t *words;
	size_t word_count;
} WideValue;

/* The 64 bits from `first_bit` on. */
static inline uint64_t wide_value_bits(WideValue value, size_t first_bit)
{
	size_t index = first_bit / 64;
	uint64_t low = index < value.word_count ? value.words[index] : 0;
	uint64_t high = index + 1 < value.word_count ? value.words[index + 1] : 0;

	return low >> first_bit % 64 | high << 1 << (63 - first_bit % 64);
}

static inline bool wide_value_fits(WideValue value, size_t width)
{
	for (size_t bit = width; bit < value.word_count * 64; bit += 64)
		if (wide_value_bits(value, bit))
			return false;
	return true;
}

static inline void state_put_wide(uint64_t *state, size_t position, size_t width, WideValue value,
                                  size_t first_bit)
{
	for (size_t done = 0; done < width; done += 64)
		state_put_bits(state, position + done, low_bits(width - done),
		               wide_value_bits(value, first_bit + done));
}
