/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-settings.h"

#include <math.h>

#include "input/numbers/units.h"

enum { MAX_SIDE_ROWS = 32, MAX_KEY_BYTES = 32 };

/* Keys are compared as lower-case letters only. */
static const char *const interval_keys[] = { "sampleinterval",
	                                     "samplinginterval",
	                                     "sampleperiod",
	                                     "samplingperiod",
	                                     "increment",
	                                     "xincrement",
	                                     "xinc",
	                                     "timeinterval",
	                                     "tinc",
	                                     "deltax",
	                                     "deltat",
	                                     "hresolution",
	                                     NULL };
static const char *const rate_keys[] = { "samplerate",        "samplingrate",   "samplefrequency",
	                                 "samplingfrequency", "metasamplerate", NULL };
static const char *const other_keys[] = { "recordlength",    "verticalunits",   "verticalscale",
	                                  "horizontalunits", "horizontalscale", "modelnumber",
	                                  "serialnumber",    "softwareversion", "firmwareversion",
	                                  "samplecount",     "waveformdata",    NULL };

/* A cell such as "Sample rate [kHz]: 250", in its parts. */
typedef struct {
	char key[MAX_KEY_BYTES + 1];
	Unit unit;
	Cell value;
} Setting;

static Setting setting_of(Cell cell)
{
	Setting setting = { .unit = NO_UNIT };
	size_t end = 0, bracket = 0, length = 0;

	for (; end < cell.size && cell.text[end] != ':' && cell.text[end] != '='; end++) {
		if (cell.text[end] == '(' || cell.text[end] == '[')
			bracket = end;
		if (!bracket && g_ascii_isalpha(cell.text[end]) && length < MAX_KEY_BYTES)
			setting.key[length++] = g_ascii_tolower(cell.text[end]);
	}

	Cell unit = cell_trimmed((Cell){ cell.text + bracket, bracket ? end - bracket : 0, false });

	unit_read(unit.text, unit.size, &setting.unit);
	setting.value = cell_after(cell, MIN(end + 1, cell.size));
	return setting;
}

bool csv_is_setting_name(Cell cell)
{
	Setting setting = setting_of(cell);

	return (cell.size && cell.text[cell.size - 1] == ':') ||
	       g_strv_contains(interval_keys, setting.key) ||
	       g_strv_contains(rate_keys, setting.key) || g_strv_contains(other_keys, setting.key);
}

/* Siglent writes "CH1:0.000004 CH2:0.000004". Comments may not follow the data's decimal mark. */
static double read_value(Cell cell, const Unit *unit, NumberStyle style)
{
	size_t label = cell_label_size(cell);
	Quantity quantity;

	if (label) {
		cell = cell_after(cell, label);
		const char *space = memchr(cell.text, ' ', cell.size);

		cell.size = space ? (size_t)(space - cell.text) : cell.size;
	}
	if (!quantity_read(cell.text, cell.size, (NumberStyle){ style.decimal_mark, 0 },
	                   &quantity) &&
	    !quantity_read(cell.text, cell.size, PLAIN_NUMBERS, &quantity))
		return 0;
	if (!quantity.unit.meaning.quantity)
		quantity.unit = *unit;
	return quantity_value(&quantity);
}

static double rate_of(const Setting *setting, Cell place, NumberStyle style)
{
	bool is_interval = g_strv_contains(interval_keys, setting->key);
	bool is_rate = g_strv_contains(rate_keys, setting->key);
	double value = is_interval || is_rate ? read_value(place, &setting->unit, style) : 0;

	return !isnormal(value) || value < 0 ? 0 : is_interval ? 1 / value : value;
}

/* A setting's value is in its own cell, in the next, or in the one below. */
static double stated_in_cell(const CsvOutline *outline, size_t index, size_t column,
                             NumberStyle style)
{
	const CsvTable *table = outline->table;
	const CsvRow *row = csv_table_row(table, index);
	Setting setting = setting_of(csv_table_cell(table, row, column));
	double rate = 0;
	Cell places[] = {
		setting.value, csv_table_cell(table, row, column + 1),
		csv_table_cell(table, index + 1 < outline->first_data_row ? row + 1 : NULL, column)
	};

	for (size_t i = 0; i < G_N_ELEMENTS(places) && rate == 0; i++)
		rate = rate_of(&setting, places[i], style);
	return rate;
}

/* A line such as "; Samplerate: 1,5 MHz" may have been cut at what is the separator in the data. */
static double stated_in_line(const CsvRow *row, NumberStyle style)
{
	Setting setting = setting_of((Cell){ row->start, (size_t)(row->end - row->start), false });

	return rate_of(&setting, setting.value, style);
}

static size_t rows_with_settings(const CsvOutline *outline)
{
	return MIN(outline->table->rows->len,
	           outline->first_data_row + (outline->side_row ? MAX_SIDE_ROWS : 0));
}

double csv_stated_rate(const CsvOutline *outline, NumberStyle style)
{
	double rate = 0;

	for (size_t i = 0; i < rows_with_settings(outline) && rate == 0; i++) {
		const CsvRow *row = csv_table_row(outline->table, i);

		rate = stated_in_line(row, style);
		for (size_t column = 0; column < row->cell_count && rate == 0; column++)
			rate = stated_in_cell(outline, i, column, style);
	}
	return rate;
}

const CsvRow *csv_find_setting(const CsvOutline *outline, size_t column, const char *name)
{
	for (size_t i = 0; i < rows_with_settings(outline); i++)
		if (cell_starts_with(csv_table_cell(outline->table,
		                                    csv_table_row(outline->table, i), column),
		                     name))
			return csv_table_row(outline->table, i);
	return NULL;
}
