/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Cuts text into rows and cells. A row is one line, unless a quoted cell holds line ends. */
#pragma once

#include "input/csv/cells/cell.h"

enum { CSV_MAX_ROW_BYTES = 1 << 20, CSV_MAX_COLUMNS = 1 << 16 };

typedef struct {
	const char *separator;      /* a space stands for any run of blanks */
	const char *comment_leader; /* empty for none */
	bool has_hash_comments;     /* whole lines only */
	const char *log_separator;  /* separates too, as "-> " does after a time; or empty */
	bool has_brackets;          /* around whole rows, as Python prints a tuple or a list */
	NumberStyle numbers;

	/* Two ways in which a time's unquoted decimal comma makes a cell too many; 0 for none. */
	size_t milliseconds_column; /* the digits here belong to the time of day before them */
	size_t unsplit_width;       /* in a row with one cell more, the first two are one number */
} CsvDialect;

typedef struct {
	const char *end;     /* before the line end */
	const char *next;    /* where the following row starts */
	const char *comment; /* if the whole row is a comment: its text */
	uint64_t lines;      /* how many it spans */
	size_t width;        /* its cells, with the empty ones at its end */
} RowExtent;

/*
 * Appends the Cells of the row at `at` to `cells`, leaving out empty ones at its end. Fails, and
 * appends nothing, if a quote stays open, or if the row reaches `end` and more text may follow.
 */
bool csv_split_row(const CsvDialect *dialect, const char *at, const char *end, bool is_last,
                   GArray *cells, RowExtent *extent);

static inline bool is_line_end(char letter)
{
	return letter == '\n' || letter == '\r';
}

const char *csv_find_line_end(const char *at, const char *end);

/* Skips one line end: LF, CR, or both. */
const char *csv_skip_line_end(const char *at, const char *end);

/* Whether two cells are the parts of a time such as 12:00:00,250. */
bool csv_is_split_time(Cell seconds, Cell milliseconds);
