/* SPDX-License-Identifier: GPL-3.0-or-later */
/* People align a heading by eye, so its separators are often not those of the rows below. */
#include "input/csv/layout/layout.h"

enum { HEADINGS_ABOVE_DATA = 3 };

/* Cells lie between wide gaps, or between marks, or are words with any unit in brackets. */
enum { WIDE_GAPS, MARKS, WORDS };

/* A cell's pattern, and the separators of the data above which that form is ordinary. */
static const struct {
	const char *pattern, *usual_with;
} cell_forms[] = {
	[WIDE_GAPS] = { "\\S+(?: \\S+)*", " \t" },
	[MARKS] = { "[^,;]+", "" },
	[WORDS] = { "\\S+(?: ?[(\\[][^()\\[\\]]*[)\\]])?", " " },
};

static bool has_values(const RowJudge *judge, size_t column)
{
	return judge->sorts[column] || row_cell(judge->model, column).size;
}

/* Lays the matches out above the columns that have values. Fails unless there is one for each. */
static bool match_cells(const RowJudge *judge, Cell line, const char *pattern, GArray *cells)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	g_regex_match_full(regex, line.text, (gssize)line.size, 0, 0, &match, NULL);
	for (size_t column = 0; column < judge->width; column++) {
		int start = 0, end = 0;

		if (has_values(judge, column)) {
			if (!g_match_info_matches(match))
				return false;
			g_match_info_fetch_pos(match, 0, &start, &end);
			g_match_info_next(match, NULL);
		}

		Cell cell = cell_trimmed(cell_between(line.text + start, line.text + end));

		g_array_append_val(cells, cell);
	}
	return !g_match_info_matches(match);
}

/* Titles such as "Time series" have no units, and no marks between their words. */
static bool are_no_title(const GArray *cells, bool are_words)
{
	for (guint i = 0; i < cells->len; i++) {
		g_auto(Heading) heading = heading_read(g_array_index(cells, Cell, i));
		bool has_unit = heading.unit.meaning.quantity && heading.hint != HINT_TIME_UNIT;

		if (!i && heading.hint && heading.hint <= HINT_MAYBE_TIME &&
		    (has_unit || !are_words))
			return true;
		if (!has_unit)
			return false;
	}
	return true;
}

/* `has_rival`: another row has names that fit. A leading tab is an unnamed index. */
static void align(Table *table, const RowJudge *judge, const Row *row, bool has_rival)
{
	const char *separator = table->dialect.separator;
	Cell line = cell_between(row->extent.comment ? row->extent.comment : row->start,
	                         row->extent.end);

	if (row->cell_count == judge->width || row->extent.width == judge->model->extent.width ||
	    memchr(line.text, '"', line.size) || *row->start == '\t' ||
	    row_fit(judge, row).plain > 1 || row_is_setting(judge, row))
		return;
	for (size_t i = 0; i < G_N_ELEMENTS(cell_forms); i++) {
		g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
		bool is_usual = strstr(cell_forms[i].usual_with, separator) && row->cell_count > 1;

		if ((is_usual || (!has_rival && (row->cell_count == 1 || *separator == ' '))) &&
		    match_cells(judge, line, cell_forms[i].pattern, cells) &&
		    (is_usual || are_no_title(cells, i == WORDS))) {
			table_replace_cells(table, row, cells);
			return;
		}
	}
}

void outline_align_headings(Outline *outline, const RowJudge *judge)
{
	Table *table = outline->table;
	const Row *data = outline->data, *comment = table_comment_above(data);
	const Row *top = data - MIN(HEADINGS_ABOVE_DATA, data - table->first);
	bool has_rival = false;

	for (const Row *row = top; row < data; row++)
		has_rival |= row->cell_count == judge->width && row_is_surely_names(judge, row);
	for (const Row *row = top; row < data; row++)
		if (!row_may_be_data(judge, row))
			align(table, judge, row, has_rival);
	if (comment)
		align(table, judge, comment, has_rival);
}
