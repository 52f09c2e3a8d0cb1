/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-heading.h"

#include "base/name-escape.h"
#include "input/csv/csv-name.h"
#include "input/csv/csv-settings.h"
#include "input/csv/csv-sigrok.h"

static void heading_clear(void *data)
{
	ColumnHeading *heading = data;

	g_free(heading->full_name);
	g_free(heading->name);
}

/* A leading apostrophe keeps a spreadsheet from running a name as a formula. */
static char *name_in(Cell cell)
{
	size_t marks = 0;

	while (marks < cell.size && cell.text[marks] == '\'')
		marks++;
	if (marks && marks < cell.size && starts_formula(cell.text[marks]))
		cell = cell_after(cell, 1);
	return cell.size ? cell_to_text(cell) : NULL;
}

static void read_unit_cell(ColumnHeading *heading, Cell cell)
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

static void read_radix_cell(ColumnHeading *heading, Cell cell)
{
	while (cell_starts_with(cell, "Radix") || cell_starts_with(cell, "-"))
		cell = cell_after(cell, *cell.text == '-' ? 1 : strlen("Radix"));
	if (cell_is(cell, "ascii"))
		heading->hint = HINT_TEXT;
	else if (cell.size)
		heading->radix = csv_radix_of(cell);
}

static void apply_vertical_unit(ColumnHeading *heading, Cell cell)
{
	cell = cell_after(cell, cell_label_size(cell));
	if (!heading->unit.meaning.quantity)
		unit_read(cell.text, cell.size, &heading->unit);
}

/* Each block of settings is followed by a column of times and one of values. */
static void read_side_settings(const CsvOutline *outline, ColumnHeading *headings)
{
	for (size_t block = 0; block + SIDE_SETTING_COLUMNS + 1 < outline->width; block++) {
		if (!csv_outline_starts_settings(outline, block))
			continue;

		ColumnHeading *times = &headings[block + SIDE_SETTING_COLUMNS], *values = times + 1;

		times->hint = HINT_TIME;
		if (!outline->names) {
			heading_clear(values);
			values->full_name = name_in(csv_table_cell(
				outline->table, csv_find_setting(outline, block, "Source"),
				block + 1));
			values->name = g_strdup(values->full_name);
		}
		apply_vertical_unit(
			values, csv_table_cell(outline->table,
		                               csv_find_setting(outline, block, "Vertical Unit"),
		                               block + 1));
	}
}

/* Any may be NULL. The last two are settings, so their first cell is their own name. */
typedef struct {
	const CsvRow *names, *trace_names, *vertical_units;
} DescribingRows;

static void read_heading(const CsvOutline *outline, size_t column, const DescribingRows *rows,
                         ColumnHeading *heading)
{
	const CsvRow *names = rows->names;
	const CsvTable *table = outline->table;
	Cell label = heading->profile.label;

	heading->unit = NO_UNIT;
	heading->is_setting = csv_outline_is_setting(outline, column);
	if (heading->is_setting)
		return;
	heading->full_name = name_in(csv_table_cell(table, names, column));
	if (!names && column)
		heading->full_name = name_in(csv_table_cell(table, rows->trace_names, column));
	if (!heading->full_name && label.size)
		heading->full_name =
			name_in(cell_trimmed((Cell){ label.text, label.size - 1, false }));
	if (heading->full_name)
		csv_name_interpret(heading);
	/* A lone row such as "A,V" or "s,h" names its columns sooner than it gives their units. */
	if (outline->names || csv_table_cell(table, outline->units, column).size > 1)
		read_unit_cell(heading, csv_table_cell(table, outline->units, column));
	read_radix_cell(heading, csv_table_cell(table, outline->radixes, column));
	if (column && !outline->side_row)
		apply_vertical_unit(heading, csv_table_cell(table, rows->vertical_units, column));
	if (heading->hint == HINT_LOGIC && names == outline->units) {
		g_clear_pointer(&heading->full_name, g_free);
		g_clear_pointer(&heading->name, g_free);
	}
}

/* Among nothing but wires, one that toggles under a name like "Phase (V)" is a wire too. */
static void doubt_units_among_wires(ColumnHeading *headings, size_t width)
{
	bool has_wire = false;

	for (size_t column = 1; column < width; column++) {
		if (!profile_is(&headings[column].profile, TRAIT_LEVEL) ||
		    headings[column].profile.longest > 1)
			return;
		has_wire |= !headings[column].unit.meaning.quantity;
	}
	for (size_t column = 1; has_wire && column < width; column++) {
		const ColumnProfile *profile = &headings[column].profile;

		headings[column].unit_is_doubtful |=
			profile->highs && profile->highs < profile->filled;
	}
}

GArray *csv_headings_read(const CsvOutline *outline, const CsvDialect *dialect,
                          const CsvVendor *vendor, double stated_rate)
{
	GArray *array =
		g_array_sized_new(FALSE, TRUE, sizeof(ColumnHeading), (guint)outline->width);
	ColumnHeading *headings = (void *)g_array_set_size(array, (guint)outline->width)->data;
	DescribingRows rows = { outline->names ? outline->names : outline->units,
		                csv_find_setting(outline, 0, "TraceName"),
		                csv_find_setting(outline, 0, "Vertical Unit") };

	g_array_set_clear_func(array, heading_clear);
	for (size_t column = 0; column < outline->width; column++) {
		headings[column].profile = csv_profile_of(outline, column, dialect->numbers);
		read_heading(outline, column, &rows, &headings[column]);
	}
	read_side_settings(outline, headings);
	if (vendor->quirks & VENDOR_TIME_FIRST && !outline->side_row && outline->width > 1 &&
	    !headings->hint && headings->profile.never_falls)
		headings->hint = HINT_TIME;
	if (vendor->quirks & VENDOR_SIGROK)
		csv_sigrok_describe(outline, vendor, stated_rate, headings);
	else
		doubt_units_among_wires(headings, outline->width);
	return array;
}
