/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/layout/layout.h"

#include <inttypes.h>

#include "base/log.h"
#include "input/csv/layout/row-judge.h"
#include "input/csv/layout/settings.h"

enum { MAX_SIDE_ROWS = 32, MAX_NUMBER_ROWS_ABOVE_NAMES = 3 };

/* Whether each cell below `row` has one of the traits `wanted`, and none of `unwanted`. */
static bool is_always_below(const Table *table, const TableRow *row, size_t column, unsigned wanted,
                            unsigned unwanted)
{
	while (++row < table_end(table))
		if (!(table_traits(table, row, column) & wanted) ||
		    table_traits(table, row, column) & unwanted)
			return false;
	return true;
}

static const TableRow *find_sure_data(const RowJudge *judge, const TableRow *row)
{
	while (row < table_end(judge->table) && !row_is_surely_data(judge, row))
		row++;
	return row;
}

/* A few rows of numbers belong to the preamble if new names and then more data follow them. */
static void pass_numbers_above_names(Outline *outline, const RowJudge *judge)
{
	const TableRow *first = outline->data, *end = table_end(judge->table), *row = first;
	const char *preamble = judge->table->head.text;

	while (row < end && row - first < MAX_NUMBER_ROWS_ABOVE_NAMES &&
	       row_is_surely_data(judge, row))
		row++;

	const TableRow *data = find_sure_data(judge, row);

	for (const TableRow *names = row; names < data && end - data > row - first; names++) {
		Cell line = cell_between(names->start, names->extent.end);

		if (judge->model_values > 1 && row_is_surely_names(judge, names) &&
		    !memmem(preamble, (size_t)(first->start - preamble), line.text, line.size)) {
			outline->skipped = first;
			outline->data = data;
		}
	}
}

/* Sparse and damaged rows must give their values or an error, and not pass for titles. */
static void add_earlier_data(Outline *outline, const RowJudge *judge)
{
	const TableRow *first = table_row(judge->table, 0), *top = outline->data;
	size_t width = judge->model->cell_count;

	while (top > first && row_may_be_data(judge, top - 1))
		top--;

	bool is_sure = top == outline->data;
	bool is_below_heading =
		top > first &&
		(row_is_units(judge, top - 1) ||
	         (row_can_be_names(judge, top - 1) && (is_sure || top[-1].cell_count >= width)));

	/* With no heading above it, the topmost row may be one itself, or be the end of a row. */
	outline->data = top;
	if (!is_below_heading && !is_sure && row_count_words(judge, top) &&
	    row_can_be_names(judge, top))
		outline->data++;
	else if (!is_below_heading && MAX(top->extent.width, top->cell_count) < width)
		outline->skipped = outline->data++;
}

/* Goes up from the data, past units and settings, to the names. */
static void find_headings(Outline *outline, const RowJudge *judge)
{
	const Table *table = judge->table;
	const TableRow *top = outline->skipped && outline->skipped + 1 == outline->data
	                              ? outline->skipped
	                              : outline->data;
	size_t width = judge->model->cell_count;
	bool is_past_settings = false;

	for (size_t i = (size_t)(top - table_row(table, 0)); !outline->names && i--;) {
		const TableRow *row = table_row(table, i);
		Cell first = table_cell(table, row, 0);

		if (cell_starts_with(first, "Radix"))
			outline->radixes = row;
		else if (!outline->units && !is_past_settings && row_is_units(judge, row) &&
		         !row_is_setting(judge, row))
			outline->units = row;
		else if (is_past_settings
		                 ? row_is_surely_names(judge, row) && row->cell_count == width &&
		                           (width > 2 || cell_starts_with(first, "time"))
		                 : row_can_be_names(judge, row))
			outline->names = row;
		else if (row_is_setting(judge, row) &&
		         settings_kind_of_row(table, row) != SETTING_NAMES)
			is_past_settings = true;
		else
			break;
	}
	for (guint i = table->comments->len; !outline->names && !outline->units && i--;) {
		const TableRow *comment = &g_array_index(table->comments, TableRow, i);

		if (comment->first_cell + comment->cell_count == top->first_cell &&
		    row_can_be_names(judge, comment))
			outline->names = comment;
	}
}

/* The number in a cell that could number a channel or give a bus's width; otherwise -1. */
static int64_t small_number(const Table *table, const TableRow *row, size_t column)
{
	g_autofree char *text = cell_to_text(table_cell(table, row, column));
	gint64 number = -1;

	g_ascii_string_to_signed(text, 10, 0, CSV_MAX_COLUMNS, &number, NULL);
	return number;
}

/* Channels are often just numbered, and such a row of names looks like data. */
static bool first_row_numbers_channels(const Table *table, const TableRow *row)
{
	bool lacks_first = !table_cell(table, row, 0).size, stands_out = false;
	int64_t previous = -1;

	for (size_t column = lacks_first; column < row->cell_count; column++) {
		int64_t number = small_number(table, row, column);

		if (number <= previous)
			return false;
		stands_out = stands_out ||
		             (number > 1 && is_always_below(table, row, column, TRAIT_LEVEL, 0)) ||
		             (column + 1 == row->cell_count && number == (int64_t)column &&
		              is_always_below(table, row, column, TRAIT_NUMBER, TRAIT_INTEGER));
		previous = number;
	}
	return row->cell_count > 1 &&
	       (lacks_first ? is_always_below(table, row, 0, ~(unsigned)TRAIT_EMPTY, 0)
	                    : stands_out);
}

static bool first_row_is_names(const RowJudge *judge, const TableRow *row)
{
	const Table *table = judge->table;
	const TableRow *last = table_end(table) - 1;
	bool are_words = judge->options->formats, are_quoted = true;

	for (size_t column = 0; column < row->cell_count; column++) {
		are_words = are_words && (table_traits(table, row, column) & TRAIT_WORD ||
		                          csv_options_format(judge->options, column).kind == '-');
		are_quoted &= table_cell(table, row, column).is_quoted &&
		              !table_cell(table, last, column).is_quoted;
	}
	return row != last && (are_quoted || are_words || first_row_numbers_channels(table, row));
}

/* Whether each cell of the row gives the length of the bit strings below it. */
static bool row_is_bus_widths(const Table *table, const TableRow *row)
{
	bool has_bus = false;

	for (size_t column = 0; column < row->cell_count; column++) {
		int64_t width = small_number(table, row, column);

		if (row + 1 == table_end(table) ||
		    width != (int64_t)table_cell(table, row + 1, column).size ||
		    !is_always_below(table, row, column, TRAIT_BINARY | TRAIT_UNKNOWN, 0))
			return false;
		has_bus |= width > 1;
	}
	return has_bus;
}

static bool find_data(Outline *outline, const RowJudge *judge)
{
	const Table *table = judge->table;
	HeaderChoice header = judge->options->header;

	outline->data = header == HEADER_ABSENT ? table_row(table, 0)
	                                        : find_sure_data(judge, table_row(table, 0));
	if (outline->data == table_end(table) || header == HEADER_ABSENT)
		return outline->data < table_end(table);
	pass_numbers_above_names(outline, judge);
	add_earlier_data(outline, judge);
	find_headings(outline, judge);
	if (outline->data < table_end(table) && !outline->names && !outline->units &&
	    (header == HEADER_PRESENT || first_row_is_names(judge, outline->data))) {
		Cell first = table_cell(table, outline->data, 0);

		outline->names_look_like_data =
			header == HEADER_AUTO && !first.is_quoted &&
			(first.size || small_number(table, outline->data, 1) > 1);
		outline->names = outline->data++;
	}
	if (outline->data < table_end(table) && row_is_bus_widths(table, outline->data))
		outline->bus_widths = outline->data++;
	return outline->data < table_end(table);
}

/* The usual number of cells, so that one damaged row does not add a column. */
static size_t find_width(const Outline *outline)
{
	const TableRow *heading = outline->names ? outline->names : outline->units;
	size_t usual = 0, votes = 0, widest = 0, separated = CSV_MAX_COLUMNS + 1;

	for (const TableRow *row = outline->data; row < table_end(outline->table); row++) {
		usual = votes ? usual : row->cell_count;
		votes = row->cell_count == usual ? votes + 1 : votes - 1;
		widest = MAX(widest, row->cell_count);
		separated = MIN(separated, MAX(row->extent.width, row->cell_count));
	}
	usual = votes ? usual : outline->data->cell_count;
	if (heading && (heading->cell_count > usual || !votes))
		return MIN(heading->cell_count, widest);
	/* A column that every row has a place for counts, though its cells are mostly empty. */
	return MAX(usual, MIN(widest, heading ? 0 : separated));
}

bool outline_find(const Table *table, const CsvOptions *options, Outline *outline, GError **error)
{
	RowJudge judge;

	*outline = (Outline){ .table = table };
	if (!row_judge_init(&judge, table, options) || !find_data(outline, &judge))
		return fail(error, ERROR_DATA, "the file holds no samples: %s",
		            table->rows->len ? "no row of numbers was found (column_separator= and "
		                               "start_line= may help)"
		                             : "it has no rows");
	outline->width = find_width(outline);
	outline->settings_end =
		outline->data +
		(table->is_side_column ? MIN(MAX_SIDE_ROWS, table_end(table) - outline->data) : 0);
	for (const TableRow *row = table_row(table, 0); row < outline->data && !outline->skipped;
	     row++)
		if (row != outline->names && row != outline->bus_widths && row != outline->units &&
		    !row_count_words(&judge, row) && row_may_be_data(&judge, row))
			outline->skipped = row;
	return outline->width <= CSV_MAX_COLUMNS ||
	       fail_at(error, outline->data->line, "there are more columns than the limit of %d",
	               CSV_MAX_COLUMNS);
}

/* More cells than names may be numbers that were cut at their decimal commas. */
static bool check_commas(const Outline *outline, const CsvOptions *options, GError **error)
{
	const Table *table = outline->table;
	const TableRow *row = outline->data;
	const TableRow *above = outline->names ? outline->names : row - (row > table_row(table, 0));
	bool are_levels = true, are_integers = true;

	if (*table->dialect.separator != ',' || options->separator || options->formats ||
	    above == row || above->extent.comment || above == outline->skipped ||
	    above->extent.width >= outline->width || 2 * above->cell_count < outline->width)
		return true;
	for (size_t column = 0; column < outline->width; column++) {
		are_levels &= is_always_below(table, row, column, TRAIT_LEVEL, 0);
		are_integers &= is_always_below(table, row, column, TRAIT_NUMBER | TRAIT_EMPTY, 0);
	}
	return are_levels || !are_integers ||
	       memchr(row->start, '.', (size_t)(table_end(table)[-1].extent.end - row->start)) ||
	       fail_at(error, row->line,
	               "the rows have %zu cells, but the line above has %zu: commas may be decimal "
	               "marks here. Use column_separator=, if they separate columns, or "
	               "decimal_mark=comma if there is one column",
	               outline->width, above->cell_count);
}

bool outline_tell_doubts(const Outline *outline, const CsvOptions *options, GError **error)
{
	if (outline->skipped)
		log_notice("line %" PRIu64 ": %s, and is skipped", outline->skipped->line,
		           outline->skipped + 1 == outline->data
		                   ? "this first row has fewer cells than the rest"
		                   : "this row of values stands above the table");
	if (outline->names_look_like_data)
		log_notice("line %" PRIu64 ": this row is unlike the rest, and is read as the "
		           "channels' names (header=false reads it as data)",
		           outline->names->line);
	if (csv_options_columns_needed(options) > outline->width)
		return fail_at(error, outline->data->line,
		               "the options ask for %" PRIu64 " columns, but the rows have %zu",
		               csv_options_columns_needed(options), outline->width);
	return check_commas(outline, options, error);
}
