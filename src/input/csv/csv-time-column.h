/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the column that places the rows: a time, or else a sample index. */
#pragma once

#include "input/csv/csv-heading.h"
#include "input/csv/csv-layout.h"

/* Sets up that column and the layout's clock. Flags it, and others like it, in `is_settled`. */
bool csv_time_column_choose(CsvLayout *layout, const GArray *headings, const CsvOptions *options,
                            bool *is_settled, GError **error);
