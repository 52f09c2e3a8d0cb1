/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A second thread that runs the fast paths on the later part of some text, ahead of its turn. */
#pragma once

#include "input/csv/csv-row.h"

typedef struct CsvHelper CsvHelper;

/* NULL if a row's meaning depends on the rows before it, or there is only one CPU. */
CsvHelper *csv_helper_new(const CsvLayout *layout);
void csv_helper_free(CsvHelper *helper);

/* How many of `size` bytes it should get. It shares its CPU, so this follows how it has kept up. */
size_t csv_helper_share(const CsvHelper *helper, size_t size);

/* `start` is at the start of a line. The layout's clock must have started. */
void csv_helper_begin(CsvHelper *helper, const CsvLayout *layout, const char *start,
                      const char *end);

/*
 * Waits for the thread. If `*at` has come to exactly where that began, passes its rows on as the
 * reader's own and advances `*at` past them; otherwise its work is dropped.
 */
bool csv_helper_finish(CsvHelper *helper, CsvRowReader *reader, const char **at, GError **error);
