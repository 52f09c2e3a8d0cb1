/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Keeps rows with times until the end of the file, when their spacing can be judged. Then it hands
 * them on to the pipeline: as a sample each, as changes at their times, or interpolated.
 */
#pragma once

#include "input/csv/time/timed-rows.h"

/*
 * The first three fields must be set, and the caller frees `rows` and `last_row` in the end. The
 * sink takes rows as time-axis.h describes them, or runs of length 1 if there is no time column.
 */
bool csv_timing_begin(CsvTiming *timing, RunSink *sink, GError **error);
bool csv_timing_finish(CsvTiming *timing, GError **error);
