/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Works out a CSV file's layout from its first part. */
#pragma once

#include "input/csv/csv-layout.h"
#include "input/csv/csv-table.h"
#include "input/stages/pipeline.h"

/* Adds the channels to `plan`. */
CsvLayout *csv_detect(const CsvWindow *window, const CsvOptions *options, Pipeline *pipeline,
                      ChannelPlan *plan, GError **error);

/* How many rows of data the window has; 0 if it has none, or cannot be read. Says nothing. */
size_t csv_count_rows(const CsvWindow *window, const CsvOptions *options, size_t *columns);
