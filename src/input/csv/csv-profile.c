/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-profile.h"

#include <math.h>

#include "input/csv/csv-stamp.h"

static void add_number(ColumnProfile *profile, Cell cell, NumberStyle style)
{
	Quantity quantity = { .number = { .digits = (uint64_t)(*cell.text - '0') },
		              .unit = NO_UNIT };

	if (cell.size > 1)
		quantity_read(cell.text, cell.size, style, &quantity);

	double value = cell.size > 1 ? quantity_value(&quantity) : (double)quantity.number.digits;

	if (profile_count(profile, TRAIT_NUMBER)) {
		profile->never_falls &= value >= profile->last_number;
		profile->always_rises &= value > profile->last_number;
		profile->steps_of_one += value == profile->last_number + 1;
	} else {
		profile->first_number = profile->least = profile->greatest = value;
		profile->never_falls = profile->always_rises = true;
		profile->cell_unit = quantity.unit;
	}
	profile->last_number = value;
	profile->least = MIN(profile->least, value);
	profile->greatest = MAX(profile->greatest, value);
	profile->finest_exponent =
		MIN(profile->finest_exponent, quantity.number.exponent + quantity.unit.scale);
}

static void add_cell(ColumnProfile *profile, Cell cell, unsigned traits, NumberStyle style)
{
	size_t label_size = traits & TRAIT_LABELLED ? cell_label_size(cell) : 0;
	Stamp stamp;

	if (!profile->filled++) {
		profile->first = cell;
		profile->label = (Cell){ cell.text, label_size, false };
	}
	profile->ending_in_h += cell_has_radix_suffix(cell, 16);
	profile->ending_in_b += cell_has_radix_suffix(cell, 2);
	if (!traits_are_value(traits)) {
		profile->text++;
		return;
	}
	if (label_size)
		cell = cell_after(cell, label_size);
	if (traits & TRAIT_NUMBER)
		add_number(profile, cell, style);
	if (traits & TRAIT_STAMP && !profile->date_order && stamp_read(cell, &stamp))
		profile->date_order = stamp_date_order(&stamp);
	if (traits & (TRAIT_HEX | TRAIT_INTEGER | TRAIT_PREFIXED | TRAIT_UNKNOWN))
		profile->bus_like++;
	if (!(traits & TRAIT_UNKNOWN)) {
		profile->shortest = MIN(profile->shortest, cell.size);
		profile->longest = MAX(profile->longest, cell.size);
		profile->has_leading_zero |= cell.size > 1 && *cell.text == '0';
	}
	profile->highs += traits & TRAIT_LEVEL && cell_level(cell, style) == LEVEL_HIGH;
	for (; traits; traits &= traits - 1)
		profile->with_trait[__builtin_ctz(traits)]++;
}

ColumnProfile csv_profile_of(const CsvOutline *outline, size_t column, NumberStyle style)
{
	const CsvTable *table = outline->table;
	ColumnProfile profile = { .shortest = SIZE_MAX, .cell_unit = NO_UNIT };

	for (size_t i = outline->first_data_row; i < table->rows->len; i++) {
		const CsvRow *row = csv_table_row(table, i);
		unsigned traits = csv_table_traits(table, row, column);

		if (!row->is_comment && !(traits & TRAIT_EMPTY))
			add_cell(&profile, csv_table_cell(table, row, column), traits, style);
	}
	return profile;
}
