/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/layout/layout.h"
#include "input/csv/layout/settings.h"

/* Whether `lower` names the time in the same column, and has units below the other names. */
static bool has_units_below(const RowJudge *judge, const Row *row, const Row *lower)
{
	bool shares_time = false;
	Unit unit;

	for (size_t column = 0; lower == row + 1 && column < row->cell_count; column++) {
		Cell name = row_cell(row, column), below = row_cell(lower, column);

		shares_time |=
			cell_has_hint(name, HINT_TIME_WORD) && cell_has_hint(below, HINT_TIME);
		if (judge->sorts[column] && !cell_has_hint(below, HINT_INDEX) &&
		    !unit_read(below.text, below.size, &unit))
			return false;
	}
	return shares_time;
}

/* Whether it has a better claim to be the names than `lower`, which may be NULL. */
static bool outranks(const RowJudge *judge, const Row *row, const Row *lower)
{
	Cell first = row_cell(row, 0), second = row_cell(row, 1);

	if (!row_is_surely_names(judge, row) || row->cell_count != judge->width)
		return false;
	if (row_has_hint(lower, judge->width > 2 ? HINT_TIME : HINT_INDEX))
		return has_units_below(judge, row, lower);
	if (row_has_hint(row, HINT_TIME) || lower)
		return row_has_hint(row, HINT_TIME) || row_repeats(lower);
	/* Two words are a key and its value, unless they are alike, as CH1 and CH2 or u and i. */
	return judge->width > 2 || row->table->options->header == HEADER_PRESENT ||
	       (second.size &&
	        (g_ascii_islower(*first.text) || cells_have_same_letters(first, second) ||
	         (first.size == 1 && second.size == 1)));
}

/* pandas writes the name of its index below the others, as in "time,,". */
static bool has_first_name_alone(const RowJudge *judge, const Row *row)
{
	return row > row->table->first && row->cell_count == 1 && judge->width > 1 &&
	       row->extent.width == judge->width && row[-1].cell_count == judge->width &&
	       cell_has_hint(row_cell(row, 0), HINT_TIME_UNIT) && !row_has_hint(row - 1, HINT_TIME);
}

/* Goes up from the data. The nearest heading that is no units has the names, unless outranked. */
static void find_names(Outline *outline, const RowJudge *judge)
{
	const Row *top =
		outline->data - (outline->skipped && outline->skipped + 1 == outline->data);
	bool is_nearest = true;

	for (const Row *row = top; row > row->table->first;) {
		Cell first = row_cell(--row, 0);

		if (cell_starts_with(first, "Radix -") ||
		    (cell_starts_with(first, "Radix") && heading_radix_of(row_cell(row, 1)))) {
			outline->radixes = row;
		} else if (row + 1 == top && has_first_name_alone(judge, row)) {
			outline->first_name = row;
		} else if (!outline->names && !outline->units && row_is_units(judge, row) &&
		           (is_nearest || judge->width > 1)) {
			outline->units = row;
		} else if (!row_can_be_names(judge, row)) {
			if (outline->names || settings_kind_of_row(row) == SETTING_NAMES)
				break;
			is_nearest = false;
		} else if (is_nearest ? !row_has_hint(outline->units, HINT_TIME) ||
		                                row_has_hint(row, HINT_TIME)
		                      : outranks(judge, row, outline->names)) {
			if (outline->names && !outline->units)
				outline->units = row + 1;
			/* A row such as ERR,ERR may be a failed reading, and so gets a notice. */
			if (outline->names == outline->data - 1 && row_repeats(outline->names) &&
			    !row_has_hint(outline->names, HINT_TIME))
				outline->skipped = outline->names;
			outline->names = row;
			is_nearest = false;
		} else if (!outline->names) {
			break;
		}
	}

	const Row *comment = table_comment_above(top);

	if (comment && !outline->names && !outline->units && row_can_be_names(judge, comment))
		outline->names = comment;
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
		             (number > 1 && column_is_always(row, column, TRAIT_LEVEL, 0)) ||
		             (column + 1 == row->cell_count && number == (int64_t)column &&
		              column_is_always(row, column, TRAIT_NUMBER, TRAIT_INTEGER));
		previous = number;
	}
	/* pandas leaves its index unnamed. But ",1" may be a level beside a late column too. */
	if (lacks_first)
		stands_out = column_is_always(row, 0,
		                              column_is_always(row, 1, TRAIT_LEVEL, 0) &&
		                                              row->cell_count == 2
		                                      ? TRAIT_INTEGER
		                                      : ~(unsigned)TRAIT_EMPTY,
		                              0);
	return row->cell_count > 1 && stands_out;
}

/*
 * Where rows start with a label, the first row may be a setting if its label does not come again in
 * the second half of the table.
 */
static bool has_lone_label(const RowJudge *judge, const Row *row)
{
	const Row *end = row->table->end, *other = end - (end - row) / 2;

	if (judge->sorts[0] || !row_cell(row, 0).size || row + 1 == end)
		return false;
	while (other < end && !cells_have_same_letters(row_cell(row, 0), row_cell(other, 0)))
		other++;
	return other == end;
}

/* With no heading above it, a row of values may be one: "1","2" or A,B or D0,D1 or 1,2,3. */
static void judge_first_row(Outline *outline, const RowJudge *judge)
{
	const Row *row = outline->data, *last = outline->table->end - 1;
	HeaderChoice header = outline->table->options->header;
	Cell first = row_cell(row, 0);
	bool are_quoted = true, are_words = !row_fit(judge, row).plain, are_hex = are_words;

	for (size_t column = 0; column < row->cell_count; column++) {
		Cell cell = row_cell(row, column), below = row_cell(last, column);
		unsigned traits = row_traits(row, column);

		are_quoted &= cell.is_quoted && !below.is_quoted;
		are_hex &= traits & TRAIT_HEX && (cell.size == below.size || cell.size == 2);
		are_words &= !(traits & (TRAIT_NON_FINITE | TRAIT_EMPTY)) &&
		             !(traits & (TRAIT_LEVEL | TRAIT_UNKNOWN) &&
		               row_traits(last, column) & TRAIT_WORD);
	}
	/* Hex comes in whole bytes, and the same letter seldom starts neighbouring values. */
	are_words &= !are_hex || first.size % 2 ||
	             (*first.text == *row_cell(row, 1).text && !row_repeats(row));

	bool are_numbers = row != last && numbers_channels(row);

	if (header == HEADER_PRESENT || (row != last && (are_quoted || are_words || are_numbers)))
		outline->names = outline->data++;
	if (header == HEADER_AUTO && !are_quoted &&
	    (are_hex || (are_numbers && (first.size || small_number(row, 1) > 1)) ||
	     (!outline->names && has_lone_label(judge, row))))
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
		     !column_is_always(row, column, TRAIT_BINARY | TRAIT_UNKNOWN, 0)))
			return false;
		buses += width > 1;
		for (const Row *below = row + 1; width > 1 && below < end; below++)
			is_padded |= *row_cell(below, column).text != '1' &&
			             row_cell(below, column).size > 1;
	}
	return is_padded || buses > 1;
}

void outline_find_headings(Outline *outline, const RowJudge *judge)
{
	find_names(outline, judge);
	if (outline->data < outline->table->end && !outline->names && !outline->units)
		judge_first_row(outline, judge);
	if (outline->data < outline->table->end && row_is_bus_widths(outline->data))
		outline->bus_widths = outline->data++;
}
