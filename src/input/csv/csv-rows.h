/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads a CSV file's data rows, cut at any byte, into runs. */
#pragma once

#include "input/csv/csv-layout.h"

typedef struct CsvRows CsvRows;

/*
 * Each row becomes a run of length 1. If the layout has a time column, the place of the length
 * holds the row's time instead. The layout must outlive the reader, which advances its clock.
 */
CsvRows *csv_rows_new(CsvLayout *layout, RunSink sink);
void csv_rows_free(CsvRows *rows);

bool csv_rows_read(CsvRows *rows, const char *text, size_t size, GError **error);

/* Reads a last row that has no line end. */
bool csv_rows_end(CsvRows *rows, GError **error);

/* Passes on the rows read so far. */
bool csv_rows_flush(CsvRows *rows, GError **error);

uint64_t csv_rows_line(const CsvRows *rows);
