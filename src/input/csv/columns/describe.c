/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/columns/schema.h"

#include "input/csv/layout/settings.h"

/* A row of units may also have "Time (ms)", or a base. */
static void read_worded_unit(Heading *heading, Cell cell)
{
	g_auto(Heading) as_name = heading_read(cell);

	if (as_name.hint == HINT_TIME && unit_is_time(&as_name.unit))
		heading->unit = as_name.unit;
	else if (!heading->radix)
		heading->radix = heading_radix_of(cell);
}

static void read_unit_cell(Heading *heading, Cell cell)
{
	if (cell_is(cell, "logic"))
		heading->hint = HINT_LOGIC;
	else if (cell_is(cell, "analog"))
		heading->hint = HINT_ANALOG;
	else if (cell_is(cell, "sequence|samples|no."))
		heading->hint = HINT_INDEX;
	else if (unit_read(cell.text, cell.size, &heading->unit))
		heading->unit_is_doubtful = false;
	else
		read_worded_unit(heading, cell);
}

static void read_radix_cell(Heading *heading, Cell cell)
{
	while (cell_starts_with(cell, "Radix") || cell_starts_with(cell, "-"))
		cell = cell_after(cell, *cell.text == '-' ? 1 : strlen("Radix"));
	if (cell_is(cell, "ascii"))
		heading->hint = HINT_TEXT;
	else if (cell.size)
		heading->radix = heading_radix_of(cell);
}

/*
 * A setting's value for one column. The values stand above their columns, after the key, unless
 * each column has the key above it and its value to the right.
 */
static Cell setting_for(const Outline *outline, const Row *row, size_t column)
{
	bool has_right_column = row_cell(outline->data, column + 1).size ||
	                        row_cell(outline->table->end - 1, column + 1).size;

	if (!cells_are_equal(row_cell(row, column), row_cell(row, 0)))
		return row_cell(row, column);
	return has_right_column ? EMPTY_CELL : row_cell(row, column + 1);
}

static void describe(const Outline *outline, const Row *name_setting, Column *column)
{
	size_t index = column->index, place = index - outline->has_row_numbers;
	Heading *heading = &column->heading;
	Cell unit = row_cell(outline->units, place), label = column->profile.label;
	Cell name = outline->names ? row_cell(outline->names, place)
	                           : setting_for(outline, name_setting, index);

	if (!index && outline->first_name)
		name = row_cell(outline->first_name, 0);
	/*
	 * If the only heading looks like units, it holds the names as well. Words such as A, fs and
	 * ma are then names only.
	 */
	if (!name.size && !outline->names && !cell_is(unit, "logic")) {
		name = unit;
		if (unit.size < 2 || cell_has_hint(unit, HINT_TIME_UNIT) ||
		    cells_are_equal(unit, cell_of("ma")))
			unit = EMPTY_CELL;
	}
	if (!name.size && label.size)
		name = cell_trimmed(cell_between(label.text, cell_end(label) - 1));
	*heading = heading_read(name);
	read_unit_cell(heading, unit);
	read_radix_cell(heading, row_cell(outline->radixes, index));
	if (row_cell(outline->bus_widths, index).size && column->profile.first.size > 1) {
		heading->numbering = heading->width ? heading->numbering : (BitNumbering){ 0, 1 };
		heading->width = (unsigned)column->profile.first.size;
		heading->radix = 2;
	}
}

/*
 * If all other columns are wires, a column of 0 and 1 that toggles is a wire too, even under a name
 * like "Phase (V)".
 */
static void doubt_units_among_wires(Column *columns, size_t width)
{
	bool has_wire = false;

	for (size_t i = 1; i < width; i++) {
		if (!are_all(&columns[i].profile, columns[i].profile.levels) ||
		    columns[i].profile.longest > 1)
			return;
		has_wire |= !columns[i].heading.unit.meaning.quantity;
	}
	for (size_t i = 1; has_wire && i < width; i++)
		columns[i].heading.unit_is_doubtful |=
			columns[i].profile.highs &&
			columns[i].profile.highs < columns[i].profile.filled;
}

/* Whether later rows may yet show what it holds: it is empty, or may be hex with no letter yet. */
static bool is_open(const Column *column)
{
	const Heading *heading = &column->heading;
	const Profile *profile = &column->profile;
	/*
	 * If these were hex, values that spread over ten or more would have shown a letter by now,
	 * unless they are padded.
	 */
	bool is_even = profile->shortest == profile->longest && profile->longest > 1 &&
	               (profile->is_padded || profile->greatest - profile->least < 10);
	bool is_like_hex = heading->width ? profile->longest != heading->width : is_even;

	return !profile->filled ||
	       (is_like_hex && profile->digit_strings + profile->unknowns == profile->filled &&
	        !profile->hex_only && !heading->radix && !heading->unit.meaning.quantity &&
	        !profile_always_rises(profile));
}

void columns_describe(Schema *schema)
{
	const Outline *outline = &schema->outline;
	const Table *table = outline->table;
	const Row *names = settings_above(outline->data, SETTING_NAMES);
	const Row *units = settings_above(outline->data, SETTING_UNITS);

	if (cell_has_hint(row_cell(outline->units, 0), HINT_TIME))
		names = NULL;
	/* A key that is repeated for each channel has its values above no particular columns. */
	if (names && row_cell(outline->data, 1).size && row_cell(names, 3).size &&
	    !setting_for(outline, names, 2).size && names->cell_count != outline->width)
		names = NULL;
	schema->width = outline->width;
	schema->has_open_column = outline->has_empty_places && !schema->options->formats;
	schema->columns = g_new0(Column, outline->width);
	schema->end = schema->columns + schema->width;
	for (size_t i = 0; i < outline->width; i++) {
		Column *column = &schema->columns[i];

		column->index = i;
		column->format = csv_options_format(schema->options, i);
		column->profile = EMPTY_PROFILE;
		profile_add_rows(&column->profile, outline->names, outline->data, table->end, i);
		describe(outline, column->profile.filled ? names : NULL, column);
		heading_take_unit(&column->heading, setting_for(outline, units, i));
		if (!column->format.kind && is_open(column)) {
			schema->has_open_column = true;
			profile_add_rows(&column->profile, outline->names, table->end,
			                 table->late_end, i);
		}
	}
	doubt_units_among_wires(schema->columns, schema->width);
}
