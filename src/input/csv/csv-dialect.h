/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Works out a CSV file's separator, comments and decimal mark. */
#pragma once

#include "input/csv/csv-table.h"
#include "input/csv/csv-vendors.h"

/* Returns the window as a classified table in that dialect. */
CsvTable *csv_dialect_detect(const CsvWindow *window, const CsvOptions *options,
                             const CsvVendor *vendor, CsvDialect *dialect);

/* Says so, or fails, if the table leaves its decimal mark in doubt. */
bool csv_dialect_check(const CsvTable *table, const CsvDialect *dialect, const CsvOptions *options,
                       GError **error);
