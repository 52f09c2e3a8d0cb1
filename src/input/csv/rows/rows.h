/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Reads a file's data, cut at any byte, into rows as time/time-axis.h describes them. Most are
 * converted by the fast path. A row that it leaves is read here, cell by cell, with all
 * notices and errors.
 */
#pragma once

#include "input/csv/rows/fast-path.h"

typedef struct {
	Schema *schema;
	RunSink sink;
	size_t row_words;
	FastPath *fast;
	Cell text; /* of the row that is being read */
	GArray *cells;
	GString *partial; /* the start of a row that the last text ended in */
	GString *joined;  /* a time and the milliseconds of its next column */
	uint64_t *row;    /* and after it the one before, whose levels hold where a cell is empty */
	uint64_t line, marks;
	uint64_t empty_line; /* of the first empty row that may shift later ones; or 0 */
	unsigned told_remarks;
	bool has_rows, trigger_is_high;
	bool told_short_row, told_empty_row, told_no_values, told_no_time, told_names;
} CsvRows;

/* The schema must outlive the reader, which advances its clocks. */
CsvRows *csv_rows_new(Schema *schema, RunSink sink);
void csv_rows_free(CsvRows *rows);

bool csv_rows_read(CsvRows *rows, const char *at, size_t size, GError **error);

/* Reads a last row that waits for a LF after its CR, or at the text's end for any line end. */
bool csv_rows_end(CsvRows *rows, bool text_has_ended, GError **error);
