/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/layout/settings.h"

#include <math.h>

#include "input/numbers/units.h"

enum { MAX_KEY_BYTES = 32 };

/* Keys are compared by their letters alone, in lower case. */
static const char *const keys[] = {
	[SETTING_RATE] = " samplerate samplingrate samplefrequency samplingfrequency metasamplerate"
			 " samplefreq samplingfreq scanrate samplespersecond fs ",
	[SETTING_INTERVAL] = " sampleinterval samplinginterval sampleperiod samplingperiod"
			     " increment xincrement xinc timeinterval timeincrement timestep tinc"
			     " deltax deltat dt hresolution ",
	[SETTING_SCALE] = " verticalscale ",
	[SETTING_NUMBER] = " recordlength memorylength horizontalscale samplecount blocksize points"
			   " datapoints channels ",
	[SETTING_UNITS] = " verticalunits verticalunit vunit yunits yunit yunitlabel units unit ",
	[SETTING_NAMES] = " tracename source channelname channelnames ",
	[SETTING_TEXT] = " horizontalunits modelnumber serialnumber softwareversion firmwareversion"
			 " waveformdata model modelname hunit ",
};

/* A cell such as "Sample rate [kHz]: 250" or "sample_rate_hz=250", in its parts. */
typedef struct {
	SettingKind kind;
	Unit unit;
	Cell value;
} Setting;

static SettingKind kind_of_key(const char *letters, size_t size)
{
	char key[MAX_KEY_BYTES + sizeof("  ")];

	g_snprintf(key, sizeof(key), " %.*s ", (int)size, letters);
	for (SettingKind kind = SETTING_RATE; kind <= SETTING_TEXT; kind++)
		if (strstr(keys[kind], key))
			return kind;
	return NO_SETTING;
}

static Setting setting_of(Cell cell)
{
	Setting setting = { NO_SETTING, NO_UNIT, EMPTY_CELL };
	char letters[MAX_KEY_BYTES];
	size_t size = 0, end = 0;

	while (end < cell.size && !strchr(":=", cell.text[end]) &&
	       !(end && cell.text[end - 1] == ' ' && g_ascii_isdigit(cell.text[end])))
		end++;
	setting.value =
		cell_after(cell, end + (end < cell.size && !g_ascii_isdigit(cell.text[end])));
	/* The key ends where the text does, or before a bracket or a unit. */
	for (size_t i = 0; i <= end && size < MAX_KEY_BYTES && !setting.kind; i++) {
		Cell rest = cell_trimmed(cell_between(cell.text + i, cell.text + end));

		if (i < end && g_ascii_isalpha(cell.text[i])) {
			letters[size++] = g_ascii_tolower(cell.text[i]);
			continue;
		}
		rest = cell_after(rest, cell_starts_with(rest, "_") || cell_starts_with(rest, "/"));
		setting.unit = NO_UNIT;
		if (size && (unit_read(rest.text, rest.size, &setting.unit) || !rest.size ||
		             strchr("([", *rest.text)))
			setting.kind = kind_of_key(letters, size);
	}
	return setting;
}

/* Of a value for each input, as in "CH1:0.000004 CH2:0.000004", the first counts. */
static Cell without_label(Cell cell)
{
	size_t label = cell_label_size(cell);

	cell = cell_after(cell, label);

	const char *space = label ? memchr(cell.text, ' ', cell.size) : NULL;

	return space ? cell_between(cell.text, space) : cell;
}

/* Whether the cell after a known key is its value, and not the name of a second column. */
static bool is_value_of(SettingKind kind, const Table *table, const TableRow *row)
{
	Cell value = without_label(table_cell(table, row, 1));
	bool is_below_others = row->line > table->head.first_line;
	Unit unit;

	if (!value.size)
		return is_below_others && kind == SETTING_TEXT;
	if (kind <= SETTING_NUMBER)
		return !g_ascii_isalpha(*value.text);
	if (kind == SETTING_UNITS)
		return is_below_others && unit_read(value.text, value.size, &unit);
	/* A word is a value only below other lines, or if it is a name with a number, as CH1. */
	return is_below_others || g_ascii_isdigit(cell_end(value)[-1]);
}

SettingKind settings_kind_of_row(const Table *table, const TableRow *row)
{
	Cell key = table_cell(table, row, !table_cell(table, row, 0).size);
	Setting setting = setting_of(table_cell(table, row, 0));
	bool is_marked =
		key.size && (cell_end(key)[-1] == ':' ||
	                     (memchr(key.text + 1, '=', key.size - 1) && *key.text != '\''));

	if (setting.kind &&
	    (is_marked || setting.value.size || is_value_of(setting.kind, table, row)))
		return setting.kind;
	return is_marked ? SETTING_TEXT : NO_SETTING;
}

const TableRow *settings_find(const Table *table, const TableRow *end, size_t column,
                              SettingKind kind)
{
	for (const TableRow *row = end; row > table_row(table, 0); row--)
		if (setting_of(table_any_cell(table, row - 1, column)).kind == kind)
			return row - 1;
	return NULL;
}

/* A comment's decimal mark may differ from the data's. */
static double rate_of(const Table *table, const Setting *setting, Cell value, Cell unit)
{
	NumberStyle style = { table->dialect.numbers.decimal_mark, 0 };
	bool is_rate = setting->kind == SETTING_RATE;
	Quantity quantity;

	value = without_label(value);
	if ((!is_rate && setting->kind != SETTING_INTERVAL) ||
	    (!quantity_read(value.text, value.size, style, &quantity) &&
	     !quantity_read(value.text, value.size, (NumberStyle){ '.', ',' }, &quantity)))
		return 0;
	if (!quantity.unit.meaning.quantity && !unit_read(unit.text, unit.size, &quantity.unit))
		quantity.unit = setting->unit;

	double number = quantity_value(&quantity);

	/* Loggers say "Sample rate: 2 s", and "1.000 Hz" is a thousand among decimal commas. */
	is_rate &= !unit_is_time(&quantity.unit);
	if (is_rate && style.decimal_mark == ',' && !quantity.unit.scale && number >= 1 &&
	    quantity.number.exponent == -3 && memchr(value.text, '.', value.size))
		number *= 1000;
	return isnormal(number) && number > 0 ? (is_rate ? number : 1 / number) : 0;
}

/* A setting's value is in its own cell, in the next, or in the one below. */
static double rate_in_row(const Table *table, const TableRow *row, const TableRow *below)
{
	/* A line such as "; Samplerate: 1,5 MHz" may have been cut at the data's separator. */
	Setting setting = setting_of(cell_between(row->start, row->extent.end));
	double rate = rate_of(table, &setting, setting.value, EMPTY_CELL);

	for (size_t column = 0; column < row->cell_count && rate == 0; column++) {
		Cell places[] = { EMPTY_CELL, table_any_cell(table, row, column + 1),
			          table_any_cell(table, below, column) };

		setting = setting_of(table_any_cell(table, row, column));
		places[0] = setting.value;
		for (size_t i = 0; i < G_N_ELEMENTS(places) && rate == 0; i++)
			rate = rate_of(table, &setting, places[i],
			               i < 2 ? table_any_cell(table, row, column + i + 1)
			                     : EMPTY_CELL);
	}
	return rate;
}

double settings_stated_rate(const Table *table, const TableRow *end)
{
	double rate = 0;

	for (guint i = 0; i < table->comments->len && rate == 0; i++) {
		const TableRow *comment = &g_array_index(table->comments, TableRow, i);

		rate = end == table_end(table) || comment->line < end->line
		               ? rate_in_row(table, comment, NULL)
		               : 0;
	}
	for (const TableRow *row = table_row(table, 0); row < end && rate == 0; row++)
		rate = rate_in_row(table, row,
		                   row + 1 < end && !table->is_side_column ? row + 1 : NULL);
	return rate;
}
