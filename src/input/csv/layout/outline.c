/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/layout/layout.h"

#include <inttypes.h>
#include <math.h>

#include "base/log.h"
#include "input/csv/layout/settings.h"

enum { MAX_NUMBER_ROWS = 3, MAX_KEY_ROWS = 64 };

/*
 * Whether the data starts below this row, because the row holds names or a setting, and is not just
 * a failed reading.
 */
static bool starts_table(const RowJudge *judge, const Row *row)
{
	const char *text = row->table->head.text;
	Cell line = row_text(row), label = row_cell(row, 0);

	if (!judge->sorts[0] && settings_kind_of_row(row))
		return true;
	return row_is_surely_names(judge, row) && !row_may_be_data(judge, row) &&
	       !memmem(text, (size_t)(row->start - text), line.text, line.size) &&
	       (judge->sorts[0] ? judge->model_values > 1
	                        : !cells_have_same_letters(label, row_cell(row - 1, 0)));
}

/* Rows of numbers belong to the preamble if they are few or have keys, and new names follow. */
static const Row *find_sure_data(const RowJudge *judge, const Table *table)
{
	const Row *data = NULL;
	ptrdiff_t rows = 0, most = judge->sorts[0] ? MAX_NUMBER_ROWS : MAX_KEY_ROWS;
	bool has_new_names = true;

	for (const Row *row = table->first; row < table->end && rows <= most; row++) {
		if (!row_is_surely_data(judge, row)) {
			has_new_names =
				has_new_names || (row < judge->model && row - data < MAX_KEY_ROWS &&
			                          starts_table(judge, row));
			continue;
		}
		data = has_new_names && (!judge->sorts[0] || table->end - row > rows) ? row : data;
		has_new_names = false;
		rows++;
	}
	return data ? data : table->end;
}

/*
 * Extends the data upwards over sparse and damaged rows. These must give their values or an error,
 * and must not be skipped as titles.
 */
static void add_earlier_data(Outline *outline, const RowJudge *judge)
{
	const Row *first = outline->table->first, *top = outline->data;

	while (top > first && row_may_be_data(judge, top - 1))
		top--;

	bool is_sure = top == outline->data;

	outline->data = top;
	if (top > first &&
	    (row_is_units(judge, top - 1) ||
	     (row_can_be_names(judge, top - 1) && (is_sure || top[-1].cell_count >= judge->width))))
		return;
	/* With no heading above it, the topmost row may be one itself, or be the end of a row. */
	if (!is_sure && row_fit(judge, top).misfits && row_can_be_names(judge, top))
		outline->data++;
	else if (top->extent.width < judge->width || (!is_sure && row_fit(judge, top).misfits))
		outline->skipped = outline->data++;
}

static bool find_data(Outline *outline, const RowJudge *judge)
{
	const Table *table = outline->table;
	bool has_no_header = table->options->header == HEADER_ABSENT;

	outline->data = has_no_header ? table->first : find_sure_data(judge, table);
	if (outline->data < table->end && !has_no_header) {
		outline_align_headings(outline, judge);
		add_earlier_data(outline, judge);
		outline_find_headings(outline, judge);
	}
	return outline->data < table->end;
}

static bool is_rising(const Row *row, size_t column)
{
	double before = -INFINITY;

	for (const Row *end = row->table->end; row < end; row++) {
		Cell cell = row_cell(row, column);
		Quantity quantity;

		if (!quantity_read(cell.text, cell.size, row->table->dialect.numbers, &quantity))
			return row_traits(row, column) & TRAIT_TIME_OF_DAY;
		if (quantity_value(&quantity) <= before)
			return false;
		before = quantity_value(&quantity);
	}
	return true;
}

/*
 * Whether each row starts with its number, which has no name above it. R counts from 1, and pandas
 * from 0, but a named first column may count like that too.
 */
static bool start_with_row_numbers(const Row *names, const Row *data)
{
	Cell first = row_cell(data, 0), second = row_cell(data + 1, 0), name = row_cell(names, 0);

	if (cell_is(first, "1") && cell_is(second, "2"))
		return true;
	return cell_is(first, "0") && cell_is(second, "1") && data + 2 < data->table->end &&
	       is_rising(data, 0) &&
	       (cell_is(name, "time|timestamp|t")
	                ? is_rising(data, 1)
	                : !cell_is(name, "x") && !cell_has_hint(name, HINT_TIME_WORD));
}

/* The usual number of cells, so that one damaged row does not add a column. */
static void find_width(Outline *outline)
{
	const Row *heading = outline->names ? outline->names : outline->units;
	const Row *data = outline->data, *end = outline->table->late_end;
	size_t usual = 0, votes = 0, widest = 0, separated = CSV_MAX_COLUMNS + 1;

	for (const Row *row = data; row < end; row++) {
		usual = votes ? usual : row->cell_count;
		votes = row->cell_count == usual ? votes + 1 : votes - 1;
		widest = MAX(widest, row->cell_count);
		separated = MIN(separated, row->extent.width);
	}
	usual = votes ? usual : data->cell_count;

	/* A column that has a name, or a place in every row, counts though it is mostly empty. */
	size_t places = heading ? heading->cell_count : separated;

	outline->width = MAX(votes || !heading ? usual : 0, MIN(widest, places));
	outline->has_empty_places = places > outline->width;
	/* Notes beside a sheet have no name, but a place in the heading and in every row. */
	outline->width = MAX(outline->width,
	                     MIN(widest, heading ? MIN(heading->extent.width, separated) : 0));
	outline->has_row_numbers = heading && heading->extent.width + 1 == outline->width &&
	                           data + 1 < end && start_with_row_numbers(heading, data);
}

bool outline_find(Table *table, Outline *outline, GError **error)
{
	RowJudge judge;

	*outline = (Outline){ .table = table };
	if (!row_judge_init(&judge, table) || !find_data(outline, &judge))
		return fail(error, ERROR_DATA, "the file holds no samples: %s",
		            table->rows->len ? "no row of numbers was found (column_separator= and "
		                               "start_line= may help)"
		                             : "it has no rows");
	find_width(outline);
	for (const Row *row = table->first; row < outline->data && !outline->skipped; row++) {
		RowFit fit = row_fit(&judge, row);

		if (row != outline->names && row != outline->bus_widths && fit.plain &&
		    !fit.misfits && row_may_be_data(&judge, row))
			outline->skipped = row;
	}
	return outline->width <= CSV_MAX_COLUMNS ||
	       fail_at(error, outline->data->line, "there are more columns than the limit of %d",
	               CSV_MAX_COLUMNS);
}

/* More cells than names may be numbers that were cut at their decimal commas. */
static bool check_commas(const Outline *outline, GError **error)
{
	const Table *table = outline->table;
	const Row *row = outline->data;
	const Row *above = outline->names ? outline->names : row - (row > table->first);
	bool are_levels = true, are_integers = true;

	if (*table->dialect.separator != ',' || table->options->separator ||
	    table->options->formats || above == row || above->extent.comment ||
	    row_traits(above, 1) & (TRAIT_NUMBER | TRAIT_TIME_OF_DAY) ||
	    above == outline->skipped || above->extent.width >= outline->width ||
	    2 * above->cell_count < outline->width)
		return true;
	for (size_t column = 0; column < outline->width; column++) {
		are_levels &= column_is_always(row, column, TRAIT_LEVEL, 0);
		are_integers &= column_is_always(row, column, TRAIT_NUMBER | TRAIT_EMPTY, 0);
	}
	return are_levels || !are_integers ||
	       memchr(row->start, '.', (size_t)(table->end[-1].extent.end - row->start)) ||
	       fail_at(error, row->line,
	               "the rows have %zu cells, but the line above has %zu: commas may be decimal "
	               "marks here. Use column_separator=, if they separate columns, or "
	               "decimal_mark=comma if there is one column",
	               outline->width, above->cell_count);
}

bool outline_tell_doubts(const Outline *outline, GError **error)
{
	uint64_t needed = outline->table->options->needed_columns;
	const Row *names = outline->names ? outline->names : outline->units;

	if (outline->skipped)
		log_notice("line %" PRIu64 ": %s, and is skipped", outline->skipped->line,
		           outline->skipped + 1 == outline->data
		                   ? "this first row has fewer values than the rest"
		                   : "this row of values stands above the table");
	if (outline->doubtful)
		log_notice(
			"line %" PRIu64 ": this row could be a heading or data, and is read as %s",
			outline->doubtful->line,
			outline->names
				? "the channels' names (header=false reads it as data)"
				: "data (header=true reads it as names, and start_line= skips it)");
	if (needed > outline->width)
		return fail_at(error, outline->data->line,
		               "the options ask for %" PRIu64 " columns, but the rows have %zu",
		               needed, outline->width);
	if (!check_commas(outline, error))
		return false;
	if (names && !(outline->has_row_numbers && cell_is(row_cell(outline->data, 0), "1")) &&
	    (names->extent.width < outline->width ||
	     (names->cell_count > outline->width && *outline->table->dialect.separator == ' ')))
		log_notice("line %" PRIu64
		           " has %zu names, but the rows have %zu cells; the names go to "
		           "the columns from the %s on, and may be on the wrong ones",
		           names->line, names->cell_count, outline->width,
		           outline->has_row_numbers ? "second" : "first");
	return true;
}
