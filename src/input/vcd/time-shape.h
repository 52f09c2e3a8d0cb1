/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Reads timestamps for the fast paths. Nearly every one is as long as the one before, and differs
 * only in its last eight digits. Counting on that lets the CPU start on the next line early.
 */
#pragma once

#include "base/words.h"
#include "input/vcd/vcd-tokens.h"

typedef struct {
	size_t head_size; /* the digits before the last eight */
	uint64_t head, head_mask, head_value;
	unsigned tail_size;
} TimeShape;

#define NO_TIME_SHAPE ((TimeShape){ .tail_size = 1 })

/* Longer ones, which need a run of more than ten seconds in femtoseconds, take the general path. */
enum { TIME_SHAPE_DIGITS = 16 };

/* Gives NO_TIME_SHAPE for what it cannot learn. */
static inline TimeShape time_shape_learn(const char *at)
{
	size_t digits = leading_digits(load_word(at));

	if (digits == 8)
		digits += leading_digits(load_word(at + 8));
	if (digits <= 8)
		return (TimeShape){ .tail_size = (unsigned)MAX(1, digits) };

	unsigned head_size = (unsigned)digits - 8;

	return (TimeShape){ head_size, load_word(at), low_bits(8 * (size_t)head_size),
		            digits_value(load_word(at), head_size) * power_of_ten(8), 8 };
}

static inline const char *time_shape_match(const TimeShape *shape, const char *at, uint64_t *time)
{
	uint64_t tail = load_word(at + shape->head_size);
	uint64_t wrong = ((load_word(at) ^ shape->head) & shape->head_mask) |
	                 non_digits(tail) << (64 - 8 * shape->tail_size);

	at += shape->head_size + shape->tail_size;
	*time = shape->head_value + digits_value(tail, shape->tail_size);
	return G_LIKELY(!wrong && vcd_is_space(*at)) ? at : NULL;
}

/*
 * `at` is after the '#', with more than TIME_SHAPE_DIGITS bytes to
 * read. Returns the end, or NULL.
 */
static inline const char *time_shape_read(TimeShape *shape, const char *at, uint64_t *time)
{
	const char *end = time_shape_match(shape, at, time);

	if (G_LIKELY(end != NULL))
		return end;
	*shape = time_shape_learn(at);
	return time_shape_match(shape, at, time);
}
