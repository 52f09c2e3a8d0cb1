/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/cells/split.h"

typedef struct {
	const CsvDialect *dialect;
	const char *at, *end;
	RowExtent *extent;
	bool is_past_colon; /* until then, blanks and dashes may be part of a date or a name */
	const char *closing_bracket; /* of a row that is in brackets; or NULL */
} Splitter;

const char *csv_find_line_end(const char *at, const char *end)
{
	while (at < end && !is_line_end(*at))
		at++;
	return at;
}

const char *csv_skip_line_end(const char *at, const char *end)
{
	return end - at >= 2 && at[0] == '\r' && at[1] == '\n' ? at + 2 : at + (at < end);
}

/* The length of `mark` if the text has it here; otherwise 0. */
static size_t mark_at(const Splitter *splitter, const char *mark)
{
	size_t size = 0;

	while (mark[size] && splitter->at + size < splitter->end &&
	       splitter->at[size] == mark[size])
		size++;
	return mark[size] ? 0 : size;
}

static bool splits_at_blanks(const CsvDialect *dialect)
{
	return dialect->separator[0] == ' ' && !dialect->separator[1];
}

static size_t separator_at(const Splitter *splitter)
{
	const CsvDialect *dialect = splitter->dialect;
	size_t size = mark_at(splitter, dialect->separator);

	size += !size && splits_at_blanks(dialect) && mark_at(splitter, "\t");
	if (size || !(splitter->is_past_colon ||
	              (*dialect->log_separator == '-' && dialect->log_separator[1] == '>')))
		return size;
	return mark_at(splitter, dialect->log_separator);
}

static bool at_row_end(const Splitter *splitter)
{
	return splitter->at == splitter->end || is_line_end(*splitter->at) ||
	       mark_at(splitter, splitter->dialect->comment_leader) ||
	       splitter->at == splitter->closing_bracket;
}

static void skip_padding(Splitter *splitter)
{
	const CsvDialect *dialect = splitter->dialect;

	while ((mark_at(splitter, " ") || mark_at(splitter, "\t")) &&
	       (splits_at_blanks(dialect) || !mark_at(splitter, dialect->separator)))
		splitter->at++;
}

/* Returns whether it found the closing quote. Two quotes in a row close and reopen the text. */
static bool skip_quoted(Splitter *splitter)
{
	while (mark_at(splitter, "\"")) {
		const char *at = splitter->at + 1;
		const char *quote = memchr(at, '"', (size_t)(splitter->end - at));

		if (!quote)
			return false;
		for (; (at = csv_find_line_end(at, quote)) < quote;
		     at = csv_skip_line_end(at, quote))
			splitter->extent->lines++;
		splitter->at = quote + 1;
	}
	return true;
}

static bool read_cell(Splitter *splitter, Cell *cell)
{
	const char *start = splitter->at;

	if (!skip_quoted(splitter))
		return false;

	const char *after_quote = splitter->at;

	while (!at_row_end(splitter) && !separator_at(splitter))
		splitter->is_past_colon |= *splitter->at++ == ':';
	*cell = cell_trimmed(cell_between(start, splitter->at));
	if (after_quote > start && after_quote == cell_end(*cell))
		*cell = cell_trimmed((Cell){ cell->text + 1, cell->size - 2, true });
	return true;
}

static size_t comment_leader_at(const Splitter *splitter)
{
	Splitter cell = *splitter;
	float value;

	if (!splitter->dialect->has_hash_comments || !mark_at(splitter, "#"))
		return mark_at(splitter, splitter->dialect->comment_leader);
	while (!at_row_end(&cell) && !separator_at(&cell) && *cell.at != ' ' &&
	       !g_ascii_islower(*cell.at))
		cell.at++;
	/* A spreadsheet's #N/A, #REF! or ##### is a cell, and must not vanish as a comment. */
	return !read_non_finite(splitter->at, (size_t)(cell.at - splitter->at), &value) &&
	       (cell.at < splitter->at + 4 ||
	        !strchr(separator_at(&cell) && *cell.at != ' ' ? "!?#" : "!?", cell.at[-1]));
}

static void enter_brackets(Splitter *splitter)
{
	const char *at = splitter->at, *end = csv_find_line_end(at, splitter->end), *closing;

	while (at < end && (*at == '(' || *at == '['))
		at++;
	for (closing = at; closing < end && *closing != ')' && *closing != ']';)
		closing++;
	if (at == splitter->at || !cell_consists_of(cell_between(closing, end), ")], "))
		return;
	splitter->at = at;
	splitter->closing_bracket = closing;
	skip_padding(splitter);
}

static bool read_cells(Splitter *splitter, GArray *cells)
{
	guint first = cells->len, filled = first;

	splitter->at += *splitter->dialect->log_separator == ']' ? mark_at(splitter, "[") : 0;
	if (splitter->dialect->has_brackets)
		enter_brackets(splitter);
	while (!at_row_end(splitter)) {
		Cell cell;

		if (!read_cell(splitter, &cell))
			return false;
		/* Cells past the limit are only counted as one too many. */
		if (cells->len - first <= CSV_MAX_COLUMNS)
			g_array_append_val(cells, cell);
		filled = cell.size ? cells->len : filled;
		if (at_row_end(splitter))
			break;
		splitter->at += separator_at(splitter);
		skip_padding(splitter);
		splitter->extent->width += !splits_at_blanks(splitter->dialect);
		if (splits_at_blanks(splitter->dialect))
			splitter->at += mark_at(splitter, splitter->dialect->log_separator);
	}
	g_array_set_size(cells, filled);
	splitter->extent->width = MAX(splitter->extent->width, filled - first);
	return true;
}

bool csv_is_split_time(Cell seconds, Cell milliseconds)
{
	Cell joined = cell_between(seconds.text, cell_end(milliseconds));

	return seconds.size >= strlen("0:00:00") && cell_end(seconds)[-3] == ':' &&
	       milliseconds.text == cell_end(seconds) + 1 && *cell_end(seconds) == ',' &&
	       milliseconds.size % 3 == 0 && cell_consists_of(milliseconds, "0123456789") &&
	       cell_traits(joined, PLAIN_NUMBERS) & TRAIT_TIME_OF_DAY;
}

static void join_split_time(const CsvDialect *dialect, GArray *cells, guint first,
                            RowExtent *extent)
{
	size_t count = cells->len - first, tail = MAX(1, dialect->milliseconds_column);
	Cell *halves = tail < count ? &g_array_index(cells, Cell, first + tail - 1) : NULL;

	if (!halves || (dialect->milliseconds_column ? !csv_is_split_time(halves[0], halves[1])
	                                             : count != dialect->unsplit_width + 1))
		return;
	halves[0].size = (size_t)(cell_end(halves[1]) - halves[0].text);
	g_array_remove_index(cells, (guint)(first + tail));
	extent->width--;
}

bool csv_split_row(const CsvDialect *dialect, const char *at, const char *end, bool is_last,
                   GArray *cells, RowExtent *extent)
{
	Splitter splitter = { dialect, at, end, .extent = extent };
	guint first = cells->len;

	*extent = (RowExtent){ .lines = 1, .width = 1 };
	skip_padding(&splitter);

	size_t leader = comment_leader_at(&splitter);
	bool is_closed = leader || read_cells(&splitter, cells);

	extent->end = is_closed ? csv_find_line_end(splitter.at, end) : end;
	extent->next = csv_skip_line_end(extent->end, end);
	extent->comment = leader ? splitter.at + leader : NULL;
	/* A CR at the very end may be the first half of CR LF. */
	if (!is_closed || (!is_last && extent->next == end && (at == end || end[-1] != '\n'))) {
		g_array_set_size(cells, first);
		return false;
	}
	join_split_time(dialect, cells, first, extent);
	return true;
}
