/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Works out a file's separator, comments and decimal mark. */
#pragma once

#include "input/csv/csv-options.h"
#include "input/csv/layout/table.h"

/* Returns the head as a table, split at the likeliest separator. */
Table *dialect_choose_separator(const FileHead *head, const CsvOptions *options);

/*
 * Settles what commas and points mean, and classifies the table. With `tells_doubts`, it gives a
 * notice or fails where the table leaves that open.
 */
bool dialect_choose_marks(Table *table, const CsvOptions *options, bool tells_doubts,
                          GError **error);
