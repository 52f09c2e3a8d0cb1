/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Reads a file's data, cut at any byte, into rows as time/timed-rows.h describes them. Most are
 * converted by the fast path. A row that it leaves is read here, cell by cell, with all
 * notices and errors.
 */
#pragma once

#include "input/csv/columns/schema.h"

typedef struct CsvRows CsvRows;

/* The schema must outlive the reader, which advances its clocks. */
CsvRows *csv_rows_new(Schema *schema, RunSink sink);
void csv_rows_free(CsvRows *rows);

bool csv_rows_read(CsvRows *rows, const char *text, size_t size, GError **error);

/* Reads a last row that has no line end. */
bool csv_rows_end(CsvRows *rows, GError **error);

uint64_t csv_rows_line(const CsvRows *rows);
