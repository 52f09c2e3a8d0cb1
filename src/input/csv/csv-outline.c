/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-outline.h"

#include "base/error.h"
#include "input/csv/row-judge.h"

bool csv_outline_starts_settings(const CsvOutline *outline, size_t column)
{
	return cell_is(csv_table_cell(outline->table, outline->side_row, column), "Record Length");
}

bool csv_outline_is_setting(const CsvOutline *outline, size_t column)
{
	for (size_t back = 0; outline->side_row && back < SIDE_SETTING_COLUMNS && back <= column;
	     back++)
		if (csv_outline_starts_settings(outline, column - back))
			return true;
	return false;
}

static void find_side_settings(CsvOutline *outline)
{
	const CsvTable *table = outline->table;
	const CsvRow *last = csv_table_row(table, table->rows->len - 1);

	if (traits_are_value(csv_table_traits(table, last, 0)) ||
	    last->cell_count <= SIDE_SETTING_COLUMNS)
		return;
	for (size_t i = 0; i < table->rows->len && !outline->side_row; i++)
		if (cell_is(csv_table_cell(table, csv_table_row(table, i), 0), "Record Length"))
			outline->side_row = csv_table_row(table, i);
}

/* Sparse and damaged rows must give their values or an error, and not pass for titles. */
static void find_earlier_data(CsvOutline *outline, const RowJudge *judge)
{
	size_t first = outline->first_data_row, at = first;

	for (; at; at--) {
		if (csv_table_row(judge->table, at - 1)->is_comment)
			continue;
		if (!row_may_be_data(judge, at - 1))
			break;
		first = at - 1;
	}
	bool is_below_names = at && row_can_be_names(judge, csv_table_row(judge->table, at - 1));

	if (first == outline->first_data_row && is_below_names)
		return;

	const CsvRow *top = csv_table_row(judge->table, first);
	bool is_below_heading = at && row_is_heading(judge, csv_table_row(judge->table, at - 1));

	/* With no heading above it, the topmost may be a heading or a fragment itself. */
	if (!is_below_heading && first < outline->first_data_row && row_has_words(judge, top) &&
	    row_can_be_names(judge, top)) {
		first++;
	} else if (!is_below_heading && top->cell_count < judge->model->cell_count &&
	           g_ascii_isalnum(top->end[-1])) {
		outline->fragment = top;
		first++;
	}
	outline->first_data_row = first;
}

static void find_heading_rows(CsvOutline *outline, const RowJudge *judge)
{
	const CsvRow *first = csv_table_row(judge->table, 0);
	const CsvRow *data =
		outline->fragment ? outline->fragment : first + outline->first_data_row;

	for (const CsvRow *row = data; row > first && !outline->names;) {
		row--;
		if (row->is_comment ||
		    cell_starts_with(csv_table_cell(judge->table, row, 0), "Step Information"))
			continue;
		if (row_is_radixes(judge, row))
			outline->radixes = row;
		else if (!outline->units && row_is_units(judge, row))
			outline->units = row;
		else if (row_can_be_names(judge, row))
			outline->names = row;
		else
			break;
	}
	if (!outline->names && !outline->units && data > first && data[-1].is_comment &&
	    row_can_be_names(judge, data - 1))
		outline->names = data - 1;
}

static bool column_is_always(const RowJudge *judge, size_t column, unsigned wanted,
                             unsigned unwanted)
{
	for (size_t i = judge->outline->first_data_row + 1; i < judge->table->rows->len; i++) {
		const CsvRow *row = csv_table_row(judge->table, i);
		unsigned traits = csv_table_traits(judge->table, row, column);

		if (!row->is_comment && (!(traits & wanted) || traits & unwanted))
			return false;
	}
	return true;
}

/* Channels are often just numbered, and such a header looks like a row of data. */
static bool first_row_is_names(const RowJudge *judge)
{
	const CsvTable *table = judge->table;
	const CsvRow *row = csv_table_row(table, judge->outline->first_data_row);
	const CsvRow *last = csv_table_row(table, table->rows->len - 1);
	bool are_rising_numbers = row->cell_count > 1, stands_out = false, are_words = true,
	     are_quoted = true;
	int64_t previous = -1;

	for (size_t column = 0; column < row->cell_count; column++) {
		Cell cell = csv_table_cell(table, row, column);
		unsigned traits = csv_table_traits(table, row, column);
		g_autofree char *text = cell_to_text(cell);
		int64_t number = g_ascii_strtoll(text, NULL, 10);

		are_rising_numbers &=
			traits & TRAIT_INTEGER && number > previous && number < CSV_MAX_COLUMNS;
		stands_out |= are_rising_numbers && !stands_out && number > 1 &&
		              column_is_always(judge, column, TRAIT_LEVEL, 0);
		stands_out |= are_rising_numbers && column + 1 == row->cell_count &&
		              number == (int64_t)column &&
		              column_is_always(judge, column, TRAIT_NUMBER, TRAIT_INTEGER);
		are_words &= traits & TRAIT_WORD ||
		             (judge->options->formats &&
		              csv_options_format(judge->options, column).kind == '-');
		are_quoted &= cell.is_quoted && !csv_table_cell(table, last, column).is_quoted;
		previous = number;
	}
	return row != last && (are_quoted || (are_rising_numbers && stands_out) ||
	                       (are_words && judge->options->formats));
}

static void take_first_row_as_names(CsvOutline *outline, const RowJudge *judge)
{
	outline->names = csv_table_row(judge->table, outline->first_data_row++);
	outline->names_look_like_data = judge->options->header == HEADER_AUTO &&
	                                !csv_table_cell(judge->table, outline->names, 0).is_quoted;
}

/* The usual number of cells, so that one damaged row does not add a column. */
static void find_width(CsvOutline *outline, const RowJudge *judge)
{
	size_t votes = 0, widest = 0;

	for (size_t i = outline->first_data_row; i < judge->table->rows->len; i++) {
		const CsvRow *row = csv_table_row(judge->table, i);

		if (row->is_comment)
			continue;
		if (!votes)
			outline->width = row->cell_count;
		votes = row->cell_count == outline->width ? votes + 1 : votes - 1;
		widest = MAX(widest, row->cell_count);
	}
	if (!votes)
		outline->width = csv_table_row(judge->table, outline->first_data_row)->cell_count;
	const CsvRow *heading = outline->names ? outline->names : outline->units;

	if (heading && (heading->cell_count > outline->width || !votes))
		outline->width = MIN(heading->cell_count, widest);
}

/* More cells than names may be numbers that were cut at their decimal commas. */
static bool check_commas(const RowJudge *judge, const CsvDialect *dialect, GError **error)
{
	const CsvOutline *outline = judge->outline;
	const CsvRow *row = csv_table_row(judge->table, outline->first_data_row);
	const CsvRow *above = outline->names            ? outline->names
	                      : outline->first_data_row ? row - 1
	                                                : NULL;
	bool are_levels = true, are_integers = true;

	if (*dialect->separator != ',' || judge->options->separator || judge->options->formats ||
	    !above || above->is_comment || above->end[-1] == ',' || outline->fragment ||
	    above->cell_count >= outline->width || 2 * above->cell_count < outline->width)
		return true;
	for (size_t column = 0; column < outline->width; column++) {
		are_levels &= column_is_always(judge, column, TRAIT_LEVEL, 0);
		are_integers &=
			column_is_always(judge, column, TRAIT_NUMBER | TRAIT_EMPTY, 0) &&
			!memchr(csv_table_cell(judge->table, judge->model, column).text, '.',
		                csv_table_cell(judge->table, judge->model, column).size);
	}
	return are_levels || !are_integers ||
	       fail_at(error, row->line,
	               "the rows have %zu cells, but the line above has %zu: commas may be decimal "
	               "marks here. Use column_separator=, if they separate columns, or "
	               "decimal_mark=comma if there is one column",
	               outline->width, above->cell_count);
}

static bool find_data(CsvOutline *outline, const RowJudge *judge)
{
	const CsvTable *table = judge->table;
	bool takes_any = judge->options->header == HEADER_ABSENT;
	size_t *first = &outline->first_data_row;

	while (*first < table->rows->len &&
	       (takes_any ? csv_table_row(table, *first)->is_comment
	                  : !row_is_surely_data(judge, csv_table_row(table, *first))))
		++*first;
	if (*first == table->rows->len || takes_any)
		return *first < table->rows->len;
	find_earlier_data(outline, judge);
	find_heading_rows(outline, judge);
	if (!outline->names && !outline->units &&
	    (judge->options->header == HEADER_PRESENT || first_row_is_names(judge)))
		take_first_row_as_names(outline, judge);
	while (*first < table->rows->len && csv_table_row(table, *first)->is_comment)
		++*first;
	return *first < table->rows->len;
}

bool csv_outline_find(const CsvTable *table, const CsvDialect *dialect, const CsvOptions *options,
                      CsvOutline *outline, GError **error)
{
	g_auto(RowJudge) judge = { 0 };

	*outline = (CsvOutline){ .table = table };
	if (table->rows->len)
		find_side_settings(outline);
	if (!row_judge_init(&judge, outline, options) || !find_data(outline, &judge))
		return fail(error, ERROR_DATA, "the file holds no samples: %s",
		            table->rows->len ? "no row of numbers was found (column_separator= and "
		                               "start_line= may help)"
		                             : "it has no rows");
	find_width(outline, &judge);
	if (outline->width > CSV_MAX_COLUMNS)
		return fail_at(error, csv_table_row(table, outline->first_data_row)->line,
		               "there are more columns than the limit of %d", CSV_MAX_COLUMNS);
	return check_commas(&judge, dialect, error);
}
