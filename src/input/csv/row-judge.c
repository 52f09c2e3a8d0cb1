/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/row-judge.h"

#include "input/csv/csv-settings.h"
#include "input/numbers/units.h"

/* The model of a data row is the fullest among the last few, of which some may be damaged. */
enum { MODEL_CANDIDATES = 8 };

static bool is_given_as_hex(const RowJudge *judge, size_t column)
{
	return judge->options->formats && csv_options_format(judge->options, column).kind == 'x';
}

/* Names such as D0 and 5V are values only in a column of hex, or of numbers with units. */
static unsigned unusual_traits(unsigned traits)
{
	return traits & (traits & (TRAIT_NUMBER | TRAIT_LEVEL) ? TRAIT_HAS_UNIT : TRAIT_HEX);
}

static void find_usual_traits(RowJudge *judge)
{
	const CsvTable *table = judge->table;
	size_t top = 0;

	while (top < table->rows->len && csv_table_row(table, top)->is_comment)
		top++;
	for (size_t i = (top + table->rows->len) / 2; i < table->rows->len; i++) {
		const CsvRow *row = csv_table_row(table, i);

		g_array_set_size(judge->usual, (guint)MAX(judge->usual->len, row->cell_count));
		for (size_t column = 0; column < row->cell_count; column++)
			g_array_index(judge->usual, unsigned, column) |=
				unusual_traits(csv_table_traits(table, row, column));
	}
}

static bool has_value(const RowJudge *judge, const CsvRow *row, size_t column)
{
	unsigned traits = csv_table_traits(judge->table, row, column);
	unsigned usual =
		column < judge->usual->len ? g_array_index(judge->usual, unsigned, column) : 0;

	return traits_are_value(traits) &&
	       (!(unusual_traits(traits) & ~usual) || is_given_as_hex(judge, column)) &&
	       !csv_outline_is_setting(judge->outline, column);
}

/* A value that could not just as well be a name. */
static bool has_plain_value(const RowJudge *judge, const CsvRow *row, size_t column)
{
	unsigned traits = csv_table_traits(judge->table, row, column);

	return has_value(judge, row, column) &&
	       (!(traits & TRAIT_WORD) || (is_given_as_hex(judge, column) && traits & TRAIT_HEX));
}

static size_t count_values(const RowJudge *judge, const CsvRow *row)
{
	size_t count = 0;

	for (size_t column = 0; !row->is_comment && column < row->cell_count; column++)
		count += has_value(judge, row, column);
	return count;
}

static void find_model(RowJudge *judge)
{
	size_t most = 0, seen = 0;

	for (size_t i = judge->table->rows->len; i-- && seen < MODEL_CANDIDATES;) {
		const CsvRow *row = csv_table_row(judge->table, i);
		size_t count = count_values(judge, row);

		seen += count > 0;
		if (count > most) {
			judge->model = row;
			most = count;
		}
	}
	while (judge->model && !has_value(judge, judge->model, judge->lead))
		judge->lead++;
}

static void find_setting_rows(RowJudge *judge)
{
	const CsvTable *table = judge->table;
	bool has_setting = false;
	size_t count = 0;

	if (judge->outline->side_row || csv_table_cell(table, judge->model, 0).size)
		return;
	for (Cell name; (name = csv_table_cell(table, csv_table_row(table, count), 0)).size;
	     count++)
		has_setting |= csv_is_setting_name(name);
	judge->setting_rows = has_setting ? count : 0;
}

static bool leads_like_data(const RowJudge *judge, const CsvRow *row)
{
	unsigned traits = csv_table_traits(judge->table, row, judge->lead);
	unsigned model_traits = csv_table_traits(judge->table, judge->model, judge->lead);
	/* "X0" may be bits, but not in a column of fractions. */
	bool is_name = traits & TRAIT_UNKNOWN && model_traits == TRAIT_NUMBER &&
	               csv_table_cell(judge->table, row, judge->lead).size > 1;

	return !row->is_comment && row >= csv_table_row(judge->table, judge->setting_rows) &&
	       !is_name && has_value(judge, row, judge->lead) &&
	       !((traits ^ model_traits) & TRAIT_LABELLED);
}

/* Its cells that are text, or could be names, where the model has values. */
static size_t count_words(const RowJudge *judge, const CsvRow *row)
{
	size_t count = 0;

	for (size_t column = 0; column < judge->model->cell_count; column++) {
		bool is_unknown_level = csv_table_traits(judge->table, row, column) & TRAIT_UNKNOWN;

		count += has_plain_value(judge, judge->model, column) &&
		         csv_table_cell(judge->table, row, column).size &&
		         !has_plain_value(judge, row, column) && !is_unknown_level;
	}
	return count;
}

bool row_is_surely_data(const RowJudge *judge, const CsvRow *row)
{
	size_t expected = count_values(judge, judge->model), plain = 0, model_plain = 0;

	for (size_t column = 0; column < judge->model->cell_count; column++) {
		plain += has_plain_value(judge, row, column);
		model_plain += has_plain_value(judge, judge->model, column);
	}
	if (!leads_like_data(judge, row) || 2 * count_values(judge, row) <= expected)
		return false;
	/* Rows of H and L have no plain value. Then only the very first may be names. */
	if (!model_plain)
		return row != csv_table_row(judge->table, 0) ||
		       count_values(judge, row) == row->cell_count;
	/* "X,1,2" above numbers is a header. */
	return plain && 4 * count_words(judge, row) < expected &&
	       (has_plain_value(judge, row, judge->lead) ||
	        csv_table_traits(judge->table, judge->model, judge->lead) &
	                (TRAIT_LEVEL | TRAIT_HEX));
}

static bool is_unit_word(Cell cell)
{
	static const char *const words[] = { "sequence", "value", "logic", "analog", "samples",
		                             "trigger",  "time",  "-",     "()",     "[]" };
	Unit unit;

	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		if (cell_is(cell, words[i]))
			return true;
	return unit_read(cell.text, cell.size, &unit) ||
	       (cell.size > 2 && *cell.text == '(' && cell.text[cell.size - 1] == ')');
}

bool row_is_units(const RowJudge *judge, const CsvRow *row)
{
	size_t units = 0, others = 0;

	for (size_t column = 0; !row->is_comment && column < judge->model->cell_count; column++) {
		Cell cell = csv_table_cell(judge->table, row, column);

		if (cell.size && !csv_outline_is_setting(judge->outline, column))
			*(is_unit_word(cell) ? &units : &others) += 1;
	}
	/*
	 * A unit that we do not know may stand among others, where the first says "second" or
	 * "(ms)".
	 */
	return units &&
	       (!others ||
	        (units >= others && is_unit_word(csv_table_cell(judge->table, row, judge->lead)) &&
	         !cell_is(csv_table_cell(judge->table, row, judge->lead), "time")));
}

bool row_can_be_names(const RowJudge *judge, const CsvRow *row)
{
	Cell first = csv_table_cell(judge->table, row, 0),
	     second = csv_table_cell(judge->table, row, 1);
	size_t width = judge->model->cell_count;

	if (!judge->outline->side_row && csv_is_setting_name(first))
		return false;
	/* Hantek indents a remark to the column that it is about: ",#voltbase=1000000(uV)". */
	if (!first.size && cell_starts_with(second, "#") && memchr(second.text, '=', second.size))
		return false;
	/* Siglent names its channels in this row, above their units. For others it is a setting. */
	if (cell_is(first, "Source") && !judge->outline->units && width == 2)
		return false;
	/* numpy writes its header as a comment. */
	if (row->is_comment)
		return row->cell_count == width && *row->start == '#' && width > 1 &&
		       !memchr(first.text, ':', first.size);
	return row->cell_count >= MIN(2, width) &&
	       (!has_plain_value(judge, row, judge->lead) || count_words(judge, row) ||
	        is_given_as_hex(judge, judge->lead));
}

static bool is_all_text(const RowJudge *judge, const CsvRow *row)
{
	for (size_t column = 0; column < judge->model->cell_count; column++)
		if (!csv_table_cell(judge->table, row, column).size ||
		    has_plain_value(judge, row, column))
			return false;
	return !row->is_comment && row_can_be_names(judge, row);
}

bool row_is_radixes(const RowJudge *judge, const CsvRow *row)
{
	return cell_starts_with(csv_table_cell(judge->table, row, 0), "Radix");
}

bool row_is_heading(const RowJudge *judge, const CsvRow *row)
{
	return !row->is_comment &&
	       (row_is_units(judge, row) || row_is_radixes(judge, row) ||
	        (row_can_be_names(judge, row) && row->cell_count >= judge->model->cell_count &&
	         !has_plain_value(judge, row, judge->lead) &&
	         csv_table_cell(judge->table, row, judge->model->cell_count - 1).size));
}

/* Data whose first cell is damaged, right below a row of names. */
static bool has_damaged_lead(const RowJudge *judge, size_t index)
{
	const CsvRow *row = csv_table_row(judge->table, index);

	return index > judge->setting_rows && !judge->outline->side_row &&
	       !row_is_units(judge, row) &&
	       2 * count_values(judge, row) >= count_values(judge, judge->model) &&
	       !cell_starts_with(csv_table_cell(judge->table, row, judge->lead), "time") &&
	       is_all_text(judge, row - 1);
}

bool row_may_be_data(const RowJudge *judge, size_t index)
{
	const CsvRow *row = csv_table_row(judge->table, index);

	return (leads_like_data(judge, row) && has_plain_value(judge, row, judge->lead)) ||
	       has_damaged_lead(judge, index);
}

bool row_has_words(const RowJudge *judge, const CsvRow *row)
{
	return count_words(judge, row);
}

bool row_judge_init(RowJudge *judge, const CsvOutline *outline, const CsvOptions *options)
{
	*judge = (RowJudge){ .outline = outline,
		             .table = outline->table,
		             .options = options,
		             .usual = g_array_new(FALSE, TRUE, sizeof(unsigned)) };
	find_usual_traits(judge);
	find_model(judge);
	if (judge->model)
		find_setting_rows(judge);
	return judge->model;
}

void row_judge_clear(RowJudge *judge)
{
	g_clear_pointer(&judge->usual, g_array_unref);
}
