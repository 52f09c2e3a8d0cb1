/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a column holds, as far as the first part of the file shows. */
#pragma once

#include "input/csv/csv-outline.h"
#include "input/numbers/units.h"

typedef struct {
	size_t filled, text; /* cells that are not empty, and those among them with no value */
	size_t with_trait[TRAIT_COUNT];
	size_t bus_like; /* cells that are digits in some base */
	size_t highs;
	size_t ending_in_h, ending_in_b; /* after digits of that base */
	size_t shortest, longest;
	bool has_leading_zero;
	Cell first;
	Cell label;
	DateOrder date_order;

	/* Of its numbers, in base units where the cells have a unit. */
	Unit cell_unit;
	double least, greatest, first_number, last_number;
	int finest_exponent;
	bool never_falls, always_rises;
	size_t steps_of_one;
} ColumnProfile;

ColumnProfile csv_profile_of(const CsvOutline *outline, size_t column, NumberStyle style);

static inline size_t profile_count(const ColumnProfile *profile, Trait trait)
{
	return profile->with_trait[__builtin_ctz(trait)];
}

/* Whether all cells have the trait, apart from damaged ones. */
static inline bool profile_is(const ColumnProfile *profile, Trait trait)
{
	size_t count = profile_count(profile, trait);

	return count && count + profile->text == profile->filled;
}
