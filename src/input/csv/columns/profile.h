/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a column's cells are like, as far as the table shows. */
#pragma once

#include "input/csv/layout/layout.h"
#include "input/numbers/units.h"

typedef struct {
	size_t filled, text; /* cells that are not empty, and those among them with no value */
	size_t placeholders; /* such as NaN, which count as empty */
	size_t numbers, integers, levels, highs, unknowns, words, times_of_day;
	Cell first, label; /* the first cell, and the "temp:" of "temp:21" */
	DateOrder date_order;

	size_t digit_strings, bit_strings, hex_strings; /* the first are in any base, with no X */
	size_t hex_only, hex_floats;                    /* as 3F, and as 12E3 */
	size_t stated_hex, stated_binary;               /* as 3Fh and 0b101 */
	size_t hex_like_bits;                           /* as 0X10, which may be four bits */
	size_t shortest, longest;
	Cell widest;    /* a cell of that greatest length */
	bool is_padded; /* with leading zeros */

	/* Of its numbers, in base units where the cells have a unit. */
	Unit cell_unit;
	double least, greatest, first_number, last_number;
	int finest_exponent;
	size_t rises, falls, steps_of_one;
} Profile;

#define EMPTY_PROFILE                                                                              \
	((Profile){ .first = EMPTY_CELL,                                                           \
	            .widest = EMPTY_CELL,                                                          \
	            .shortest = SIZE_MAX,                                                          \
	            .cell_unit = NO_UNIT })

/* `names` may be NULL. */
void profile_add_rows(Profile *profile, const Row *names, const Row *row, const Row *end,
                      size_t column);

/* Whether so many are all of its cells, apart from damaged ones. */
static inline bool are_all(const Profile *profile, size_t count)
{
	return count && count + profile->text == profile->filled;
}

static inline bool are_most(const Profile *profile, size_t count)
{
	return 2 * count > profile->filled;
}

static inline bool profile_always_rises(const Profile *profile)
{
	return profile->rises + 1 == profile->numbers;
}
