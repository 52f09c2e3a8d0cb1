/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/columns/steps.h"

#include "input/csv/layout/settings.h"

static void read_unit_cell(Heading *heading, Cell cell)
{
	if (cell_is(cell, "logic"))
		heading->hint = HINT_LOGIC;
	else if (cell_is(cell, "analog"))
		heading->hint = HINT_ANALOG;
	else if (cell_is(cell, "sequence") || cell_is(cell, "samples"))
		heading->hint = HINT_INDEX;
	else if (unit_read(cell.text, cell.size, &heading->unit))
		heading->unit_is_doubtful = false;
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
static Cell setting_for(const Outline *outline, const TableRow *row, size_t column)
{
	const Table *table = outline->table;
	Cell key = table_cell(table, row, 0), above = table_cell(table, row, column);
	bool is_under_key = above.size == key.size && !memcmp(above.text, key.text, key.size);

	if (is_under_key && !table_cell(table, outline->data, column + 1).size)
		return table_cell(table, row, column + 1);
	return is_under_key ? EMPTY_CELL : above;
}

static void describe(const Outline *outline, const TableRow *name_setting, Column *column)
{
	size_t index = column->index;
	const Table *table = outline->table;
	Heading *heading = &column->heading;
	Cell unit = table_cell(table, outline->units, index), label = column->profile.label;
	Cell name = outline->names ? table_cell(table, outline->names, index)
	                           : setting_for(outline, name_setting, index);

	/* A lone row such as "A,V" or "s,h" is taken for names, and not for units. */
	if (!name.size && !outline->names && !cell_is(unit, "logic")) {
		name = unit;
		unit = unit.size > 1 ? unit : EMPTY_CELL;
	}
	if (!name.size && label.size)
		name = cell_trimmed(cell_between(label.text, cell_end(label) - 1));
	*heading = heading_read(name);
	if (heading->hint == HINT_TIME_SUFFIX && profile_always_rises(&column->profile)) {
		heading->hint = HINT_MAYBE_TIME;
		heading->unit_is_doubtful = true;
	} else if (heading->hint == HINT_TIME_SUFFIX) {
		heading->hint = HINT_NONE;
		heading->unit = NO_UNIT;
	}
	read_unit_cell(heading, unit);
	read_radix_cell(heading, table_cell(table, outline->radixes, index));
	if (outline->bus_widths && column->profile.first.size > 1) {
		heading->numbering = heading->width ? heading->numbering : (BitNumbering){ 0, 1 };
		heading->width = (unsigned)column->profile.first.size;
		heading->radix = 2;
	}
}

/* Among nothing but wires, one that toggles under a name like "Phase (V)" is a wire too. */
static void doubt_units_among_wires(Column *columns, size_t width)
{
	bool has_wire = false;

	for (size_t i = 1; i < width; i++) {
		if (!profile_is(&columns[i].profile, TRAIT_LEVEL) || columns[i].profile.longest > 1)
			return;
		has_wire |= !columns[i].heading.unit.meaning.quantity;
	}
	for (size_t i = 1; has_wire && i < width; i++)
		columns[i].heading.unit_is_doubtful |=
			columns[i].profile.highs &&
			columns[i].profile.highs < columns[i].profile.filled;
}

void columns_describe(Schema *schema)
{
	const Outline *outline = schema->outline;
	const Table *table = outline->table;
	const TableRow *names = settings_find(table, outline->data, 0, SETTING_NAMES);
	const TableRow *units = settings_find(table, outline->data, 0, SETTING_UNITS);

	/* A key that is repeated for each channel has its values above no particular columns. */
	if (table_cell(table, outline->data, 1).size && table_cell(table, names, 3).size &&
	    !setting_for(outline, names, 2).size)
		names = NULL;
	schema->width = outline->width;
	schema->columns = g_new0(Column, outline->width);
	for (size_t i = 0; i < outline->width; i++) {
		Column *column = &schema->columns[i];

		column->index = i;
		column->format = csv_options_format(schema->options, i);
		column->profile = profile_of(outline, i);
		describe(outline, column->profile.filled ? names : NULL, column);
		heading_take_unit(&column->heading,
		                  setting_for(outline, units != outline->names ? units : NULL, i));
	}
	doubt_units_among_wires(schema->columns, schema->width);
}
