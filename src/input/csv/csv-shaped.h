/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The fast path for rows of nothing but numbers, for as long as they keep the same shapes. */
#pragma once

#include "input/csv/csv-row.h"

typedef struct ShapedRows ShapedRows;

/* NULL if the layout or the CPU does not suit it. */
ShapedRows *shaped_rows_new(const CsvLayout *layout);
void shaped_rows_free(ShapedRows *rows);

/*
 * Takes rows that start before `limit` into the batch, short of filling it, and returns where it
 * stopped. There must be a line end at `limit` and SHAPE_BYTES after it.
 */
const char *shaped_rows_read(ShapedRows *rows, CsvRowReader *reader, const char *at,
                             const char *limit);
