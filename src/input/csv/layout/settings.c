/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/layout/settings.h"

#include <math.h>

#include "input/numbers/units.h"

enum { MAX_KEY_BYTES = 48, MAX_SIDE_ROWS = 32 };

/* Keys are compared by their letters alone. */
static const char *const keys[] = {
	[SETTING_RATE] = "samplerate|samplingrate|samplefrequency|samplingfrequency|"
			 "metasamplerate|samplefreq|samplingfreq|scanrate|samplespersecond|"
			 "fs|rate|sampledat|abtastrate",
	[SETTING_INTERVAL] = "sampleinterval|samplinginterval|sampleperiod|samplingperiod|"
			     "increment|xincrement|xinc|timeinterval|timeincrement|timestep|tinc|"
			     "deltax|deltat|dt|hresolution",
	[SETTING_SCALE] = "verticalscale",
	[SETTING_NUMBER] = "recordlength|memorylength|horizontalscale|samplecount|blocksize|"
			   "points|datapoints|channels|range|gain|offset|probe",
	[SETTING_UNITS] = "verticalunits|verticalunit|vunit|yunits|yunit|yunitlabel|units|"
			  "unit",
	[SETTING_NAMES] = "tracename|source|channelname|channelnames|channeltitle",
	[SETTING_LIKELY_NAMES] = "channel|name|signal|label",
	[SETTING_TEXT] = "horizontalunits|modelnumber|serialnumber|softwareversion|"
			 "firmwareversion|waveformdata|model|modelname|operator|author|"
			 "firmware|coupling|hunit",
};

/* A cell such as "Sample rate [kHz]: 250" or "sample_rate_hz=250", in its parts. */
typedef struct {
	SettingKind kind;
	Unit unit;
	Cell value;
} Setting;

static SettingKind kind_of_key(Cell letters)
{
	SettingKind kind = SETTING_TEXT;

	while (kind && !cell_is(letters, keys[kind]))
		kind--;
	return kind;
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
	for (size_t i = 0; i <= end && i < MAX_KEY_BYTES && !setting.kind; i++) {
		Cell rest = cell_trimmed(cell_between(cell.text + i, cell.text + end));

		if (i < end && g_ascii_isalpha(cell.text[i])) {
			letters[size++] = cell.text[i];
			continue;
		}
		rest = cell_after(rest, cell_starts_with(rest, "_") || cell_starts_with(rest, "/"));
		setting.unit = NO_UNIT;
		if (size && (unit_read(rest.text, rest.size, &setting.unit) || !rest.size ||
		             strchr("([", *rest.text)))
			setting.kind = kind_of_key(cell_between(letters, letters + size));
		if (i < end && g_ascii_isdigit(cell.text[i]))
			break;
	}
	/* "Sample rate 1000" is a setting, but "Channel 0" is a name. */
	if (setting.kind > SETTING_INTERVAL && end < cell.size && g_ascii_isdigit(cell.text[end]))
		setting.kind = NO_SETTING;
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
static bool is_value_of(SettingKind kind, const Row *row)
{
	Cell key = row_cell(row, 0),
	     value = without_label(row_cell(row, 1 + !row_cell(row, 1).size));
	bool is_below_others = row->line > row->table->head.first_line;
	/* People call a column "source" or "SOURCE", where instruments write the key "Source". */
	bool is_like_key =
		key.size > 2 && g_ascii_isupper(*key.text) && !g_ascii_isupper(key.text[2]);
	Unit unit;

	if (!value.size)
		return is_below_others && is_like_key && kind == SETTING_TEXT;
	if (kind <= SETTING_NUMBER)
		return !g_ascii_isalpha(*value.text) && cell_end(value)[-1] != ']';
	if (kind == SETTING_UNITS)
		return is_below_others && unit_read(value.text, value.size, &unit);
	if (kind != SETTING_TEXT && row + 1 < row->table->end &&
	    setting_of(row_cell(row + 1, 0)).kind)
		return true;
	return kind != SETTING_LIKELY_NAMES && is_like_key &&
	       (is_below_others || g_ascii_isdigit(cell_end(value)[-1]));
}

SettingKind settings_kind_of_row(const Row *row)
{
	Cell key = row_cell(row, !row_cell(row, 0).size);
	Setting setting = setting_of(row_cell(row, 0));
	bool is_marked =
		key.size && (cell_end(key)[-1] == ':' ||
	                     (memchr(key.text + 1, '=', key.size - 1) && *key.text != '\''));

	if (setting.kind && (is_marked || setting.value.size || is_value_of(setting.kind, row)))
		return setting.kind == SETTING_LIKELY_NAMES ? SETTING_NAMES : setting.kind;
	return is_marked ? SETTING_TEXT : NO_SETTING;
}

const Row *settings_above(const Row *row, SettingKind kind)
{
	while (row > row->table->first)
		if (settings_kind_of_row(--row) == kind)
			return row;
	return NULL;
}

Cell settings_beside(const Table *table, size_t column, SettingKind kind)
{
	for (const Row *row = table->first; row < table->end; row++)
		if (setting_of(row_any_cell(row, column)).kind == kind)
			return row_any_cell(row, column + 1);
	return EMPTY_CELL;
}

/* A comment's decimal mark may differ from the data's. */
static double rate_of(const Row *row, const Setting *setting, Cell value, Cell unit)
{
	NumberStyle style = { row->table->dialect.numbers.decimal_mark, 0 };
	bool is_rate = setting->kind == SETTING_RATE;
	Quantity quantity;

	value = without_label(value);

	/* Another sentence may follow it. */
	const char *full_stop = memmem(value.text, value.size, ". ", 2);

	value = full_stop ? cell_between(value.text, full_stop) : value;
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
static double rate_in_row(const Row *row, const Row *below)
{
	/* A line such as "; Samplerate: 1,5 MHz" may have been cut at the data's separator. */
	Setting setting = setting_of(row_text(row));
	double rate = rate_of(row, &setting, setting.value, EMPTY_CELL);

	for (size_t column = 0; column < row->cell_count && rate == 0; column++) {
		Cell places[] = { EMPTY_CELL, row_any_cell(row, column + 1),
			          row_any_cell(below, column) };

		setting = setting_of(row_any_cell(row, column));
		places[0] = setting.value;
		for (size_t i = 0; i < (setting.value.size ? 1 : G_N_ELEMENTS(places)) && rate == 0;
		     i++)
			rate = rate_of(row, &setting, places[i],
			               i < 2 ? row_any_cell(row, column + i + 1) : EMPTY_CELL);
	}
	return rate;
}

double settings_stated_rate(const Row *data)
{
	const Table *table = data->table;
	const Row *end = data + (table->is_side_column ? MIN(MAX_SIDE_ROWS, table->end - data) : 0);
	double rate = 0;

	for (guint i = 0; i < table->comments->len && rate == 0; i++)
		if (g_array_index(table->comments, Row, i).line < data->line)
			rate = rate_in_row(&g_array_index(table->comments, Row, i), NULL);
	for (const Row *row = table->first; row < end && rate == 0; row++)
		rate = rate_in_row(row, row + 1 < end && !table->is_side_column ? row + 1 : NULL);
	return rate;
}
