/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/layout/layout.h"

#include <inttypes.h>

#include "base/log.h"
#include "input/csv/cells/heading.h"
#include "input/csv/layout/row-judge.h"
#include "input/csv/layout/settings.h"

enum { MAX_SIDE_ROWS = 32, MAX_NUMBER_ROWS_ABOVE_NAMES = 3 };

/* Whether each cell below `row` has one of the traits `wanted`, and none of `unwanted`. */
static bool is_always_below(const Row *row, size_t column, unsigned wanted, unsigned unwanted)
{
	for (const Row *end = row->table->end; ++row < end;)
		if (!(row_traits(row, column) & wanted) || row_traits(row, column) & unwanted)
			return false;
	return true;
}

static const Row *find_sure_data(const RowJudge *judge, const Row *row)
{
	while (row < judge->model->table->end && !row_is_surely_data(judge, row))
		row++;
	return row;
}

/* A few rows of numbers belong to the preamble if new names and then more data follow them. */
static void pass_numbers_above_names(Outline *outline, const RowJudge *judge)
{
	const Row *first = outline->data, *end = outline->table->end, *row = first;
	const char *preamble = outline->table->head.text;

	while (row < end && row - first < MAX_NUMBER_ROWS_ABOVE_NAMES &&
	       row_is_surely_data(judge, row))
		row++;

	const Row *data = find_sure_data(judge, row);

	for (const Row *names = row; names < data && end - data > row - first; names++) {
		Cell line = cell_between(names->start, names->extent.end);

		if (judge->model_values > 1 && row_is_surely_names(judge, names) &&
		    !row_may_be_data(judge, names) &&
		    !memmem(preamble, (size_t)(first->start - preamble), line.text, line.size)) {
			outline->skipped = first;
			outline->data = data;
		}
	}
}

/* Sparse and damaged rows must give their values or an error, and not pass for titles. */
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
	else if (MAX(top->extent.width, top->cell_count) < judge->width ||
	         (!is_sure && row_fit(judge, top).misfits))
		outline->skipped = outline->data++;
}

static bool has_hint(const Row *row, ColumnHint weakest)
{
	for (size_t column = 0; row && column < row->cell_count; column++)
		if (cell_has_hint(row_cell(row, column), weakest))
			return true;
	return false;
}

/* Whether it has a better claim to be the names than `lower`, which may be NULL. */
static bool outranks(const RowJudge *judge, const Row *row, const Row *lower)
{
	Cell first = row_cell(row, 0), second = row_cell(row, 1);

	if (!row_is_surely_names(judge, row) || row->cell_count != judge->width ||
	    has_hint(lower, judge->width > 2 ? HINT_TIME : HINT_INDEX))
		return false;
	if (has_hint(row, HINT_TIME) || lower)
		return has_hint(row, HINT_TIME) || row_repeats(lower);
	/* Two words are a key and its value, unless they are alike, as CH1 and CH2 or u and i. */
	return judge->width > 2 || row->table->options->header == HEADER_PRESENT ||
	       (second.size &&
	        (g_ascii_islower(*first.text) || cells_have_same_letters(first, second) ||
	         (first.size == 1 && second.size == 1)));
}

/* Goes up from the data. The nearest heading that is no units has the names, unless outranked. */
static void find_headings(Outline *outline, const RowJudge *judge)
{
	const Table *table = outline->table;
	const Row *top =
		outline->data - (outline->skipped && outline->skipped + 1 == outline->data);
	bool is_near = true;

	for (const Row *row = top; row > table->first;) {
		Cell first = row_cell(--row, 0);

		if (cell_starts_with(first, "Radix -") ||
		    (cell_starts_with(first, "Radix") && heading_radix_of(row_cell(row, 1)))) {
			outline->radixes = row;
		} else if (!row_can_be_names(judge, row)) {
			if (outline->names || settings_kind_of_row(row) == SETTING_NAMES)
				break;
			is_near = false;
		} else if (is_near && !outline->names && !outline->units &&
		           row_is_units(judge, row)) {
			outline->units = row;
		} else if (is_near && !outline->names ? !has_hint(outline->units, HINT_TIME) ||
		                                                has_hint(row, HINT_TIME)
		                                      : outranks(judge, row, outline->names)) {
			outline->units =
				outline->names && !outline->units ? row + 1 : outline->units;
			/* Its like cells may be failed readings. */
			if (outline->names == outline->data - 1 && row_repeats(outline->names))
				outline->skipped = outline->names;
			outline->names = row;
		} else if (!outline->names) {
			break;
		}
	}
	for (guint i = table->comments->len; !outline->names && !outline->units && i--;) {
		const Row *comment = &g_array_index(table->comments, Row, i);

		if (comment->first_cell + comment->cell_count == top->first_cell &&
		    row_can_be_names(judge, comment))
			outline->names = comment;
	}
}

/* The number in a cell that could number a channel or give a bus's width; otherwise -1. */
static int64_t small_number(const Row *row, size_t column)
{
	g_autofree char *text = cell_to_text(row_cell(row, column));
	gint64 number = -1;

	g_ascii_string_to_signed(text, 10, 0, CSV_MAX_COLUMNS, &number, NULL);
	return number;
}

/* Channels are often just numbered, and such a row of names looks like data. */
static bool numbers_channels(const Row *row)
{
	bool lacks_first = !row_cell(row, 0).size, stands_out = false;
	int64_t previous = -1;

	for (size_t column = lacks_first; column < row->cell_count; column++) {
		int64_t number = small_number(row, column);

		if (number <= previous)
			return false;
		stands_out = stands_out ||
		             (number > 1 && is_always_below(row, column, TRAIT_LEVEL, 0)) ||
		             (column + 1 == row->cell_count && number == (int64_t)column &&
		              is_always_below(row, column, TRAIT_NUMBER, TRAIT_INTEGER));
		previous = number;
	}
	return row->cell_count > 1 &&
	       (lacks_first ? is_always_below(row, 0, ~(unsigned)TRAIT_EMPTY, 0) : stands_out);
}

/* With no heading above it, a row of values may be one: "1","2" or A,B or D0,D1 or 1,2,3. */
static void judge_first_row(Outline *outline, const RowJudge *judge)
{
	const Row *row = outline->data, *last = outline->table->end - 1;
	const CsvOptions *options = outline->table->options;
	Cell first = row_cell(row, 0), second = row_cell(row, 1);
	bool are_quoted = true, are_like_below = true, are_words = !row_fit(judge, row).plain;

	for (size_t column = 0; column < row->cell_count; column++) {
		unsigned traits = row_traits(row, column), below = row_traits(last, column);

		are_quoted &= row_cell(row, column).is_quoted && !row_cell(last, column).is_quoted;
		are_words &= !(traits & (TRAIT_NON_FINITE | TRAIT_EMPTY));
		are_like_below &=
			traits & TRAIT_HEX
				? row_cell(row, column).size == row_cell(last, column).size
				: traits_are_value(traits) && below & TRAIT_WORD;
	}

	/* Hex comes in whole bytes, and the same letter seldom starts neighbouring values. */
	bool is_hex = row_traits(row, 0) & TRAIT_HEX && !options->formats;
	bool are_values =
		are_like_below &&
		(is_hex ? first.size % 2 == 0 && (*first.text != *second.text || row_repeats(row))
	                : !options->formats);

	if (options->header == HEADER_PRESENT ||
	    (row != last && (are_quoted || (are_words && !are_values) || numbers_channels(row))))
		outline->names = outline->data++;
	if (options->header == HEADER_AUTO && !are_quoted &&
	    (are_words ? are_like_below && is_hex
	               : outline->names && (first.size || small_number(row, 1) > 1)))
		outline->doubtful = row;
}

/* Whether its cells give the lengths of the bit strings below, of which one has a leading zero. */
static bool row_is_bus_widths(const Row *row)
{
	const Row *end = row->table->end;
	size_t buses = 0;
	bool is_padded = false;

	for (size_t column = 0; column < row->cell_count && row + 1 < end; column++) {
		int64_t width = small_number(row, column);

		if (row_cell(row, column).size &&
		    (width != (int64_t)row_cell(row + 1, column).size ||
		     !is_always_below(row, column, TRAIT_BINARY | TRAIT_UNKNOWN, 0)))
			return false;
		buses += width > 1;
		for (const Row *below = row + 1; width > 1 && below < end; below++)
			is_padded |= *row_cell(below, column).text != '1' &&
			             row_cell(below, column).size > 1;
	}
	return is_padded || buses > 1;
}

static bool find_data(Outline *outline, const RowJudge *judge)
{
	const Table *table = outline->table;
	bool has_no_header = table->options->header == HEADER_ABSENT;

	outline->data = has_no_header ? table->first : find_sure_data(judge, table->first);
	if (outline->data == table->end || has_no_header)
		return outline->data < table->end;
	pass_numbers_above_names(outline, judge);
	add_earlier_data(outline, judge);
	find_headings(outline, judge);
	if (outline->data < table->end && !outline->names && !outline->units)
		judge_first_row(outline, judge);
	if (outline->data < table->end && row_is_bus_widths(outline->data))
		outline->bus_widths = outline->data++;
	return outline->data < table->end;
}

/* The usual number of cells, so that one damaged row does not add a column. */
static void find_width(Outline *outline)
{
	const Row *heading = outline->names ? outline->names : outline->units;
	size_t usual = 0, votes = 0, widest = 0, separated = CSV_MAX_COLUMNS + 1;

	for (const Row *row = outline->data; row < outline->table->late_end; row++) {
		usual = votes ? usual : row->cell_count;
		votes = row->cell_count == usual ? votes + 1 : votes - 1;
		widest = MAX(widest, row->cell_count);
		separated = MIN(separated, MAX(row->extent.width, row->cell_count));
	}
	usual = votes ? usual : outline->data->cell_count;

	/* A column that has a name, or a place in every row, counts though it is mostly empty. */
	size_t places = heading ? heading->cell_count : separated;

	outline->width = MAX(votes || !heading ? usual : 0, MIN(widest, places));
	outline->has_empty_places = places > outline->width;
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
	outline->settings_end =
		outline->data +
		(table->is_side_column ? MIN(MAX_SIDE_ROWS, table->end - outline->data) : 0);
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
	    above == outline->skipped || above->extent.width >= outline->width ||
	    2 * above->cell_count < outline->width)
		return true;
	for (size_t column = 0; column < outline->width; column++) {
		are_levels &= is_always_below(row, column, TRAIT_LEVEL, 0);
		are_integers &= is_always_below(row, column, TRAIT_NUMBER | TRAIT_EMPTY, 0);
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
	uint64_t needed = csv_options_columns_needed(outline->table->options);

	if (outline->skipped)
		log_notice("line %" PRIu64 ": %s, and is skipped", outline->skipped->line,
		           outline->skipped + 1 == outline->data
		                   ? "this first row has fewer values than the rest"
		                   : "this row of values stands above the table");
	if (outline->doubtful)
		log_notice("line %" PRIu64 ": this row could be names or data, and is read as %s",
		           outline->doubtful->line,
		           outline->names ? "the channels' names (header=false reads it as data)"
		                          : "data (header=true reads it as names)");
	if (needed > outline->width)
		return fail_at(error, outline->data->line,
		               "the options ask for %" PRIu64 " columns, but the rows have %zu",
		               needed, outline->width);
	return check_commas(outline, error);
}
