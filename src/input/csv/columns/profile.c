/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/columns/profile.h"

static void add_number(Profile *profile, Cell cell, NumberStyle style)
{
	Quantity quantity = { .unit = NO_UNIT };
	double value = *cell.text - '0';

	if (cell.size > 1 && quantity_read(cell.text, cell.size, style, &quantity))
		value = quantity_value(&quantity);
	if (!profile_count(profile, TRAIT_NUMBER)) {
		profile->first_number = profile->last_number = profile->least = profile->greatest =
			value;
		profile->cell_unit = quantity.unit;
	}
	profile->rises += value > profile->last_number;
	profile->falls += value < profile->last_number;
	profile->steps_of_one += value - profile->last_number == 1;
	profile->last_number = value;
	profile->least = MIN(profile->least, value);
	profile->greatest = MAX(profile->greatest, value);
	profile->finest_exponent =
		MIN(profile->finest_exponent, quantity.number.exponent + quantity.unit.scale);
}

static void add_cell(Profile *profile, Cell cell, unsigned traits, NumberStyle style)
{
	size_t label_size = traits & TRAIT_LABELLED ? cell_label_size(cell) : 0;
	TimeOfDay time;

	if (!profile->filled++) {
		profile->first = cell;
		profile->label = (Cell){ cell.text, label_size, false };
	}
	if (!(traits & (TRAIT_NUMBER | TRAIT_HEX | TRAIT_LEVEL)) && !profile->date_order &&
	    (time_of_day_read(cell.text, cell.size, &time) ||
	     time_of_day_read_date(cell.text, cell.size, &time)))
		profile->date_order = time_of_day_date_order(&time);
	if (!(traits & TRAIT_NUMBER) || traits & TRAIT_HAS_UNIT) {
		profile->stated_hex += cell_states_radix(cell, 16);
		profile->stated_binary += cell_states_radix(cell, 2);
	}
	profile->text += !traits_are_value(traits);
	if (!traits_are_value(traits))
		return;
	cell = label_size ? cell_after(cell, label_size) : cell;
	if (traits & TRAIT_NUMBER)
		add_number(profile, cell, style);
	profile->digit_strings +=
		(traits & (TRAIT_HEX | TRAIT_INTEGER | TRAIT_PREFIXED | TRAIT_UNKNOWN)) != 0;
	if (traits & TRAIT_HEX && !(traits & TRAIT_INTEGER))
		++*(traits & TRAIT_NUMBER ? &profile->hex_floats : &profile->hex_only);
	if (!(traits & TRAIT_UNKNOWN)) {
		profile->shortest = MIN(profile->shortest, cell.size);
		profile->longest = MAX(profile->longest, cell.size);
		/* But 0e0 is how a float is written. */
		profile->is_padded |= traits & TRAIT_HEX && cell.size > 1 && *cell.text == '0' &&
		                      !cell_is(cell, "0e0");
	}
	profile->highs += traits & TRAIT_LEVEL && cell_level(cell, style) == LEVEL_HIGH;
	for (; traits; traits &= traits - 1)
		profile->with_trait[__builtin_ctz(traits)]++;
}

void profile_add_rows(Profile *profile, const Table *table, const Row *row, const Row *end,
                      size_t column)
{
	for (; row < end; row++) {
		unsigned traits = row_traits(row, column);
		Cell cell = row_cell(row, column);

		if (traits & TRAIT_MISSING)
			profile->placeholders++;
		else if (cell.size)
			add_cell(profile, cell, traits, table->dialect.numbers);
	}
}
