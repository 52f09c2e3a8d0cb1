/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The fast paths through a CSV's rows. They take rows of plain levels and numbers straight from the
 * client's buffer, and stop at any other, which csv-row.c then reads.
 */
#pragma once

#include "input/csv/csv-row.h"

typedef struct CsvFast CsvFast;

CsvFast *csv_fast_new(const CsvLayout *layout);
void csv_fast_free(CsvFast *fast);

/* Shows it a row that was read the general way, with its Cells. It starts after the first. */
void csv_fast_learn(CsvFast *fast, const char *row, size_t size, const GArray *cells);

/* Advances `*at`, which is at the start of a row. Fails only if the runs cannot be passed on. */
bool csv_fast_read(CsvFast *fast, CsvRowReader *reader, const char **at, const char *end,
                   GError **error);
