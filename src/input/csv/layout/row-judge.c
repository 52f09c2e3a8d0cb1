/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/layout/row-judge.h"

#include "input/csv/cells/heading.h"
#include "input/csv/cells/time-of-day.h"
#include "input/csv/layout/settings.h"

/* The model is the fullest among the last few rows, of which some may be damaged. */
enum { MODEL_CANDIDATES = 8, MAX_CHANNEL_NUMBER_DIGITS = 3 };

static unsigned traits_at(const RowJudge *judge, const TableRow *row, size_t column)
{
	return table_traits(judge->table, row, column);
}

static bool is_given_as_hex(const RowJudge *judge, size_t column)
{
	return csv_options_format(judge->options, column).kind == 'x';
}

/* Cells such as D0 and 5V are values only in a column of hex, or of numbers with units. */
static unsigned name_like_traits(unsigned traits)
{
	return traits & (traits & (TRAIT_NUMBER | TRAIT_LEVEL) ? TRAIT_HAS_UNIT : TRAIT_HEX);
}

static bool has_value(const RowJudge *judge, const TableRow *row, size_t column)
{
	unsigned traits = traits_at(judge, row, column);
	unsigned odd = name_like_traits(traits) & ~(unsigned)judge->usual_traits[column];
	Cell cell = table_cell(judge->table, row, column);

	/* No name looks like 00F0 above 0010. */
	if (odd == TRAIT_HEX && g_ascii_isdigit(*cell.text) && cell.size > 1 &&
	    cell.size == table_cell(judge->table, judge->model, column).size &&
	    traits_at(judge, judge->model, column) & TRAIT_HEX)
		return true;
	return traits_are_value(traits) && (!odd || is_given_as_hex(judge, column));
}

/* A value that could not just as well be a name. */
static bool has_plain_value(const RowJudge *judge, const TableRow *row, size_t column)
{
	unsigned traits = traits_at(judge, row, column);

	return has_value(judge, row, column) &&
	       (!(traits & TRAIT_WORD) || (is_given_as_hex(judge, column) && traits & TRAIT_HEX));
}

static size_t count_values(const RowJudge *judge, const TableRow *row)
{
	size_t count = 0;

	for (size_t column = 0; column < row->cell_count; column++)
		count += has_value(judge, row, column);
	return count;
}

static size_t first_filled(const RowJudge *judge, const TableRow *row, size_t column)
{
	while (column < row->cell_count && traits_at(judge, row, column) & TRAIT_EMPTY)
		column++;
	return column;
}

/* A setting starts with text. Such rows show nothing of the data, unless all the last ones do. */
static GPtrArray *find_likely_data(const RowJudge *judge)
{
	GPtrArray *rows = g_ptr_array_new();
	const TableRow *first = table_row(judge->table, 0), *end = table_end(judge->table);
	unsigned last_traits = 0;

	for (const TableRow *row = end - MIN(end - first, MODEL_CANDIDATES); row < end; row++)
		last_traits |=
			traits_at(judge, row, row + 3 < end ? 0 : first_filled(judge, row, 0));
	for (const TableRow *row = first; row < end; row++)
		if (!(last_traits & (TRAIT_NUMBER | TRAIT_TIME_OF_DAY)) ||
		    traits_are_value(traits_at(judge, row, first_filled(judge, row, 0)) &
		                     ~TRAIT_UNKNOWN))
			g_ptr_array_add(rows, (void *)row);
	return rows;
}

static void find_model(RowJudge *judge)
{
	g_autoptr(GPtrArray) rows = find_likely_data(judge);
	const TableRow *model = NULL;

	for (size_t i = rows->len / 2; i < rows->len; i++) {
		const TableRow *row = rows->pdata[i];

		for (size_t column = 0; column < row->cell_count; column++)
			judge->usual_traits[column] |=
				(uint16_t)name_like_traits(traits_at(judge, row, column));
	}
	for (size_t i = rows->len, seen = 0; i-- && seen < MODEL_CANDIDATES;) {
		size_t count = count_values(judge, rows->pdata[i]);

		seen += count > 0;
		model = count > judge->model_values ? rows->pdata[i] : model;
		judge->model_values = MAX(judge->model_values, count);
	}
	while (model && !has_value(judge, model, judge->lead))
		judge->lead++;
	judge->model = model;
}

bool row_judge_init(RowJudge *judge, const Table *table, const CsvOptions *options)
{
	const TableRow *row = table_row(table, 0);
	bool has_setting = false;

	*judge = (RowJudge){ table, options, .after_keys = row };
	find_model(judge);
	if (!judge->model || table_cell(table, judge->model, 0).size)
		return judge->model;
	for (; table_cell(table, row, 0).size; row++)
		has_setting |= settings_kind_of_row(table, row) != NO_SETTING;
	judge->after_keys = has_setting ? row : judge->after_keys;
	return true;
}

/* Whether its first cell under the model's values is a value too. */
static bool leads_like_data(const RowJudge *judge, const TableRow *row, size_t lead)
{
	unsigned traits = traits_at(judge, row, lead), usual = traits_at(judge, judge->model, lead);
	/* "X0" may be bits, but not in a column of fractions or of levels. */
	bool is_name = traits & TRAIT_UNKNOWN && (usual == TRAIT_NUMBER || usual & TRAIT_LEVEL) &&
	               table_cell(judge->table, row, lead).size > 1;

	return row >= judge->after_keys && !is_name &&
	       !(traits & TRAIT_NON_FINITE && row_is_units(judge, row)) &&
	       has_value(judge, row, lead) && !((traits ^ usual) & TRAIT_LABELLED);
}

size_t row_count_words(const RowJudge *judge, const TableRow *row)
{
	size_t count = 0;

	for (size_t column = 0; column < MIN(row->cell_count, judge->model->cell_count); column++)
		count += has_plain_value(judge, judge->model, column) &&
		         !has_plain_value(judge, row, column) &&
		         !(traits_at(judge, row, column) & (TRAIT_EMPTY | TRAIT_UNKNOWN));
	return count;
}

bool row_is_surely_data(const RowJudge *judge, const TableRow *row)
{
	size_t values = count_values(judge, row), plain = 0, model_plain = 0;

	if (!leads_like_data(judge, row, judge->lead) || 2 * values <= judge->model_values)
		return false;
	for (size_t column = 0; column < judge->model->cell_count; column++) {
		plain += has_plain_value(judge, row, column);
		model_plain += has_plain_value(judge, judge->model, column);
	}
	/* Rows of H and L have no plain value. Then only the very first may be names. */
	if (!model_plain)
		return row != table_row(judge->table, 0) || values == row->cell_count;
	/* "X,1,2" above numbers is a row of names. */
	return plain && 4 * row_count_words(judge, row) < judge->model_values &&
	       (has_plain_value(judge, row, judge->lead) ||
	        traits_at(judge, judge->model, judge->lead) & (TRAIT_LEVEL | TRAIT_HEX));
}

static bool is_unit_word(Cell cell)
{
	static const char *const words[] = { "sequence", "value",   "logic", "analog",
		                             "samples",  "trigger", "time",  "-",
		                             "()",       "[]",      NULL };
	g_autofree char *word = g_ascii_strdown(cell.text, (gssize)cell.size);
	Unit unit;

	return g_strv_contains(words, word) || unit_read(cell.text, cell.size, &unit) ||
	       (cell.size > 2 && *cell.text == '(' && cell_end(cell)[-1] == ')');
}

bool row_is_units(const RowJudge *judge, const TableRow *row)
{
	Cell lead = table_cell(judge->table, row, judge->lead);
	size_t units = 0, others = 0;

	for (size_t column = 0; column < MIN(row->cell_count, judge->model->cell_count); column++) {
		Cell cell = table_cell(judge->table, row, column);

		if (traits_at(judge, row, column) & TRAIT_NUMBER)
			return false;
		*(is_unit_word(cell) ? &units : &others) += cell.size > 0;
	}
	/* Units that we do not know may stand among others, if the first is "second" or "(ms)". */
	return units &&
	       (!others || (units >= others && is_unit_word(lead) && !cell_is(lead, "time")));
}

static bool names_an_axis(Cell cell)
{
	g_auto(Heading) heading = heading_read(cell);

	return !cell.size || cell_is(cell, "x") || (heading.hint && heading.hint <= HINT_INDEX);
}

static bool is_same_text(Cell cell, Cell other)
{
	return cell.size == other.size && !memcmp(cell.text, other.text, cell.size);
}

bool row_is_setting(const RowJudge *judge, const TableRow *row)
{
	const Table *table = judge->table;
	bool are_numbers = row->cell_count > 1, are_channel_numbers = true, repeats = false;
	TimeOfDay date;

	for (size_t column = 0; column < row->cell_count; column++) {
		Cell cell = table_cell(table, row, column);
		unsigned traits = traits_at(judge, row, column);

		if (traits & TRAIT_TIME_OF_DAY ||
		    time_of_day_read_date(cell.text, cell.size, &date))
			return true;
		if (!column || !cell.size)
			continue;
		are_numbers &= traits & TRAIT_NUMBER && !(traits & TRAIT_LABELLED);
		are_channel_numbers &=
			traits & TRAIT_HAS_UNIT ||
			(traits & TRAIT_INTEGER && cell.size <= MAX_CHANNEL_NUMBER_DIGITS);
		repeats |= is_same_text(cell, table_cell(table, row, column - 1));
	}
	are_channel_numbers |= row->cell_count > 2 && names_an_axis(table_cell(table, row, 0));
	are_channel_numbers &= !repeats && row->cell_count >= MIN(3, judge->model->cell_count);
	return settings_kind_of_row(table, row) ||
	       (row->line < judge->after_keys->line &&
	        settings_find(table, judge->after_keys, 0, SETTING_NAMES)) ||
	       (are_numbers && !has_value(judge, row, 0) && !are_channel_numbers);
}

bool row_can_be_names(const RowJudge *judge, const TableRow *row)
{
	size_t width = judge->model->cell_count;
	Cell first = table_cell(judge->table, row, 0);

	if (row_is_setting(judge, row))
		return false;
	/* numpy writes its names as a comment. */
	if (row->extent.comment)
		return row->cell_count == width && *row->start == '#' && width > 1 &&
		       !memchr(first.text, ':', first.size);
	return row->cell_count >= MIN(2, width) &&
	       (!has_plain_value(judge, row, judge->lead) || row_count_words(judge, row) ||
	        is_given_as_hex(judge, judge->lead));
}

bool row_is_surely_names(const RowJudge *judge, const TableRow *row)
{
	for (size_t column = 0; column < judge->model->cell_count; column++)
		if ((column && !table_cell(judge->table, row, column).size &&
		     table_cell(judge->table, judge->model, column).size) ||
		    has_plain_value(judge, row, column))
			return false;
	return !is_same_text(table_cell(judge->table, row, 0), table_cell(judge->table, row, 1)) &&
	       row_can_be_names(judge, row);
}

bool row_may_be_data(const RowJudge *judge, const TableRow *row)
{
	const Table *table = judge->table;
	size_t lead = first_filled(judge, row, judge->lead);
	Cell first = table_cell(table, row, 0);
	const TableRow *top = row;

	if (leads_like_data(judge, row, lead) && has_plain_value(judge, row, lead))
		return lead == judge->lead || (!row_count_words(judge, row) &&
		                               row->cell_count <= judge->model->cell_count + 1);
	/* Its first cell is damaged, as in all rows between it and the names. */
	while (top > judge->after_keys && is_same_text(table_cell(table, top - 1, 0), first))
		top--;
	return top > judge->after_keys && !table->is_side_column && !row_is_units(judge, row) &&
	       2 * count_values(judge, row) >= judge->model_values &&
	       !settings_kind_of_row(table, row) &&
	       !names_an_axis(table_cell(table, row, judge->lead)) &&
	       row_is_surely_names(judge, top - 1);
}
