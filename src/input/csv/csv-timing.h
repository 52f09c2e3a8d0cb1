/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Puts a CSV's rows on a time axis: a sample each, expanded by their times, or interpolated. */
#pragma once

#include "input/csv/csv-layout.h"
#include "input/stages/pipeline.h"

typedef struct CsvTiming CsvTiming;

/* What it is given must outlive it. */
CsvTiming *csv_timing_new(const CsvLayout *layout, const CsvOptions *options, Pipeline *pipeline);
void csv_timing_free(CsvTiming *timing);

bool csv_timing_begin(CsvTiming *timing, GError **error);

/* Takes rows as csv-rows.h describes them. */
RunSink csv_timing_sink(CsvTiming *timing);

bool csv_timing_finish(CsvTiming *timing, GError **error);
