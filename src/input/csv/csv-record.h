/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Cuts CSV text into records and cells. */
#pragma once

#include "input/csv/csv-options.h"
#include "input/numbers/decimal.h"

enum { CSV_MAX_RECORD_BYTES = 1 << 20, CSV_MAX_COLUMNS = 1 << 16 };

typedef struct {
	char separator[CSV_MAX_MARK_BYTES + 1]; /* a space stands for any run of blanks */
	char comment_leader[CSV_MAX_MARK_BYTES + 1];
	bool has_hash_comments; /* whole lines only */
	bool has_arrows;        /* " -> " separates too, as after the Arduino IDE's timestamps */
	/* If not 0, a record with one more has an unquoted comma in its first. */
	size_t unsplit_cells;
	NumberStyle numbers;
} CsvDialect;

/* Without its quotes and padding. Doubled quotes inside are still doubled. */
typedef struct {
	const char *text;
	size_t size;
	bool is_quoted;
} Cell;

typedef struct {
	const char *next;    /* where the following record starts */
	const char *comment; /* if the record is a comment: its text, which ends at `end` */
	const char *end;     /* before the line end */
	uint64_t lines;      /* how many it spans */
} CsvRecord;

typedef enum { RECORD_COMPLETE, RECORD_INCOMPLETE, RECORD_HAS_OPEN_QUOTE } RecordStatus;

/*
 * Appends the Cells of the record at `at` to `cells`, leaving out empty ones at its end. Unless
 * the text is the last, a record that reaches its end is incomplete and appends nothing.
 */
RecordStatus csv_record_split(const CsvDialect *dialect, const char *at, const char *end,
                              bool is_last, GArray *cells, CsvRecord *record);

static inline bool is_line_end(char letter)
{
	return letter == '\n' || letter == '\r';
}

const char *csv_find_line_end(const char *at, const char *end);

/* Skips one line end: LF, CR, or both. */
const char *csv_skip_line_end(const char *at, const char *end);

Cell cell_trimmed(Cell cell);

/* Ignores letter case. */
bool cell_is(Cell cell, const char *word);
bool cell_starts_with(Cell cell, const char *prefix);

/* A copy in UTF-8, with quotes undoubled. */
char *cell_to_text(Cell cell);
