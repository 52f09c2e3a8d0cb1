/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-record.h"

#include "input/source/charset.h"

#define ARROW "-> "

typedef struct {
	const CsvDialect *dialect;
	const char *at, *end;
	uint64_t lines;
} Splitter;

static bool is_blank(char letter)
{
	return letter == ' ' || letter == '\t';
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
	size_t size = splits_at_blanks(dialect) ? is_blank(*splitter->at)
	                                        : mark_at(splitter, dialect->separator);

	return size || !dialect->has_arrows ? size : mark_at(splitter, ARROW);
}

static bool at_record_end(const Splitter *splitter)
{
	return splitter->at == splitter->end || is_line_end(*splitter->at) ||
	       mark_at(splitter, splitter->dialect->comment_leader);
}

static void skip_padding(Splitter *splitter)
{
	const CsvDialect *dialect = splitter->dialect;

	while (splitter->at < splitter->end && is_blank(*splitter->at) &&
	       (splits_at_blanks(dialect) || !mark_at(splitter, dialect->separator)))
		splitter->at++;
}

const char *csv_find_line_end(const char *at, const char *end)
{
	while (at < end && !is_line_end(*at))
		at++;
	return at;
}

const char *csv_skip_line_end(const char *at, const char *end)
{
	if (end - at >= 2 && at[0] == '\r' && at[1] == '\n')
		return at + 2;
	return at < end ? at + 1 : at;
}

/* Returns whether it found the closing quote. */
static bool skip_quoted(Splitter *splitter)
{
	const char *end = splitter->end;

	for (const char *at = splitter->at + 1; at < end;) {
		if (is_line_end(*at)) {
			at = csv_skip_line_end(at, end);
			splitter->lines++;
		} else if (*at++ != '"') {
			continue;
		} else if (at < end && *at == '"') {
			at++;
		} else {
			splitter->at = at;
			return true;
		}
	}
	return false;
}

/* Most of a file is digits, which need none of the tests for the end of a cell. */
static void skip_digits(Splitter *splitter)
{
	const char *at = splitter->at;

	while (at < splitter->end && g_ascii_isdigit(*at) && *at != *splitter->dialect->separator &&
	       *at != *splitter->dialect->comment_leader)
		at++;
	splitter->at = at;
}

static bool read_cell(Splitter *splitter, Cell *cell)
{
	const char *start = splitter->at, *after_quote = NULL;

	if (start < splitter->end && *start == '"') {
		if (!skip_quoted(splitter))
			return false;
		after_quote = splitter->at;
	}
	for (skip_digits(splitter); !at_record_end(splitter) && !separator_at(splitter);
	     skip_digits(splitter))
		splitter->at++;
	*cell = cell_trimmed((Cell){ start, (size_t)(splitter->at - start), false });
	if (after_quote == cell->text + cell->size)
		*cell = cell_trimmed((Cell){ cell->text + 1, cell->size - 2, true });
	return true;
}

static size_t comment_line_at(const Splitter *splitter)
{
	/* A spreadsheet's error value is a damaged cell, and must not vanish as a comment. */
	static const char *const errors[] = { "#N/A",  "#VALUE!", "#DIV/0!",
		                              "#REF!", "#NUM!",   "#NAME?" };

	if (!splitter->dialect->has_hash_comments || !mark_at(splitter, "#"))
		return mark_at(splitter, splitter->dialect->comment_leader);
	for (size_t i = 0; i < G_N_ELEMENTS(errors); i++)
		if (mark_at(splitter, errors[i]))
			return 0;
	return 1;
}

/* Terminal programs log a line as "[12:00:00.250] 1,2". */
static void read_bracketed_time(Splitter *splitter, GArray *cells)
{
	if (splitter->end - splitter->at < 2 || *splitter->at != '[' ||
	    !g_ascii_isdigit(splitter->at[1]))
		return;

	const char *start = splitter->at + 1;
	const char *close =
		memmem(start, (size_t)(csv_find_line_end(start, splitter->end) - start), "] ", 2);

	if (!close || !memchr(start, ':', (size_t)(close - start)))
		return;
	g_array_append_vals(cells, &(Cell){ start, (size_t)(close - start), false }, 1);
	splitter->at = close + 1;
	skip_padding(splitter);
}

static bool read_cells(Splitter *splitter, GArray *cells)
{
	guint first = cells->len, filled = first;

	read_bracketed_time(splitter, cells);

	while (!at_record_end(splitter)) {
		Cell cell;

		if (!read_cell(splitter, &cell))
			return false;
		/* Cells past the limit are only counted as one too many. */
		if (cells->len - first <= CSV_MAX_COLUMNS)
			g_array_append_val(cells, cell);
		filled = cell.size ? cells->len : filled;
		if (!at_record_end(splitter))
			splitter->at += separator_at(splitter);
		skip_padding(splitter);
		if (splits_at_blanks(splitter->dialect) && splitter->dialect->has_arrows)
			splitter->at += mark_at(splitter, ARROW);
	}
	g_array_set_size(cells, filled);
	if (splitter->dialect->unsplit_cells &&
	    filled - first == splitter->dialect->unsplit_cells + 1) {
		Cell *halves = &g_array_index(cells, Cell, first);

		halves[0].size = (size_t)(halves[1].text + halves[1].size - halves[0].text);
		g_array_remove_index(cells, first + 1);
	}
	return true;
}

RecordStatus csv_record_split(const CsvDialect *dialect, const char *at, const char *end,
                              bool is_last, GArray *cells, CsvRecord *record)
{
	Splitter splitter = { dialect, at, end, 1 };
	guint first = cells->len;

	skip_padding(&splitter);

	size_t leader = comment_line_at(&splitter);
	bool is_closed = leader || read_cells(&splitter, cells);
	const char *line_end = is_closed ? csv_find_line_end(splitter.at, end) : end;

	/* A CR at the very end may be the first half of CR LF. */
	if (!is_closed ||
	    (!is_last && (line_end == end || (line_end + 1 == end && *line_end == '\r')))) {
		g_array_set_size(cells, first);
		return is_last ? RECORD_HAS_OPEN_QUOTE : RECORD_INCOMPLETE;
	}
	*record = (CsvRecord){ csv_skip_line_end(line_end, end),
		               leader ? splitter.at + leader : NULL, line_end, splitter.lines };
	return RECORD_COMPLETE;
}

Cell cell_trimmed(Cell cell)
{
	static const char no_break_space[] = { '\xc2', '\xa0' };

	if (cell.size && g_ascii_isgraph(*cell.text) && g_ascii_isgraph(cell.text[cell.size - 1]))
		return cell;
	for (size_t before = 0; cell.size != before;) {
		before = cell.size;
		size_t front = cell.size >= 2 && !memcmp(cell.text, no_break_space, 2)
		                       ? 2
		                       : cell.size && is_blank(*cell.text);

		cell.text += front;
		cell.size -= front;
		cell.size -= cell.size >= 2 && !memcmp(cell.text + cell.size - 2, no_break_space, 2)
		                     ? 2
		                     : cell.size && is_blank(cell.text[cell.size - 1]);
	}
	return cell;
}

bool cell_starts_with(Cell cell, const char *prefix)
{
	return cell.size >= strlen(prefix) &&
	       !g_ascii_strncasecmp(cell.text, prefix, strlen(prefix));
}

bool cell_is(Cell cell, const char *word)
{
	return cell.size == strlen(word) && cell_starts_with(cell, word);
}

char *cell_to_text(Cell cell)
{
	g_autofree char *valid = text_to_utf8(cell.text, cell.size);
	GString *text = g_string_new(valid);

	if (cell.is_quoted)
		g_string_replace(text, "\"\"", "\"", 0);
	return g_string_free(text, FALSE);
}
