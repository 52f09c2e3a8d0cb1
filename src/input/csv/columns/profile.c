/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/columns/profile.h"

static void add_number(Profile *profile, Cell cell, NumberStyle style)
{
	Quantity quantity = { .unit = NO_UNIT };
	double value = *cell.text - '0';

	if (cell.size > 1 && quantity_read(cell.text, cell.size, style, &quantity))
		value = quantity_value(&quantity);
	if (!profile->numbers) {
		profile->first_number = profile->last_number = value;
		profile->least = profile->greatest = value;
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
	if (!(traits & (TRAIT_NUMBER | TRAIT_LEVEL)) || traits & TRAIT_HAS_UNIT) {
		profile->stated_hex += cell_states_radix(cell, 16);
		profile->stated_binary += cell_states_radix(cell, 2);
	}
	profile->text += !traits_are_value(traits);
	if (!traits_are_value(traits))
		return;
	cell = label_size ? cell_after(cell, label_size) : cell;
	if (traits & TRAIT_NUMBER)
		add_number(profile, cell, style);
	profile->numbers += (traits & TRAIT_NUMBER) > 0;
	profile->integers += (traits & TRAIT_INTEGER) > 0;
	profile->levels += (traits & TRAIT_LEVEL) > 0;
	profile->highs += traits & TRAIT_LEVEL && cell_level(cell, style) == LEVEL_HIGH;
	profile->unknowns += (traits & TRAIT_UNKNOWN) > 0;
	profile->words += (traits & TRAIT_WORD) > 0;
	profile->times_of_day += (traits & TRAIT_TIME_OF_DAY) > 0;
	profile->digit_strings += (traits & (TRAIT_HEX | TRAIT_INTEGER | TRAIT_MARKED_HEX)) > 0;
	profile->bit_strings += (traits & TRAIT_BINARY) > 0;
	profile->hex_strings += (traits & TRAIT_HEX) > 0;
	profile->hex_like_bits +=
		traits & TRAIT_MARKED_HEX && cell_consists_of(cell, "01" UNKNOWN_DIGITS);
	if (traits & TRAIT_HEX && !(traits & TRAIT_INTEGER))
		++*(traits & TRAIT_NUMBER ? &profile->hex_floats : &profile->hex_only);
	if (traits & TRAIT_UNKNOWN)
		return;
	profile->shortest = MIN(profile->shortest, cell.size);
	profile->widest = cell.size > profile->longest ? cell : profile->widest;
	profile->longest = profile->widest.size;
	/* A leading zero is padding, except in 0e0, which is a float. */
	profile->is_padded |=
		traits & TRAIT_HEX && cell.size > 1 && *cell.text == '0' && !cell_is(cell, "0e0");
}

void profile_add_rows(Profile *profile, const Row *names, const Row *row, const Row *end,
                      size_t column)
{
	for (; row < end; row++) {
		/* A late row that starts with words may repeat the names, or be a footer. */
		bool is_odd = row >= row->table->end && column && row_cell(row, 0).size &&
		              !traits_are_value(row_traits(row, 0)) &&
		              traits_are_value(row_traits(row->table->end - 1, 0));
		unsigned traits = is_odd ? TRAIT_EMPTY : row_traits(row, column);

		/* A logger that restarts writes its names again, and A0 is then no hex. */
		if (!(traits & (TRAIT_NUMBER | TRAIT_LEVEL)) && names &&
		    cells_are_equal(row_text(row), row_text(names)))
			continue;

		profile->placeholders += (traits & TRAIT_MISSING) > 0;
		if (!(traits & (TRAIT_MISSING | TRAIT_EMPTY)))
			add_cell(profile, row_cell(row, column), traits,
			         row->table->dialect.numbers);
	}
}
