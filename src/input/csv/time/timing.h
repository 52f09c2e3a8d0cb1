/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Hands rows on to the pipeline: as a sample each, as changes at their times, or interpolated. */
#pragma once

#include "input/csv/time/timed-rows.h"
#include "input/stages/pipeline.h"

typedef struct {
	const TimeAxis *axis;
	uint64_t samplerate; /* the option */
	Pipeline *pipeline;
	TimedRows *rows; /* NULL if there is no time column, and rows stream through */
	bool is_past_stop;
} CsvTiming;

/*
 * The first three fields must be set, and the caller frees the rows in the end. The sink takes rows
 * as timed-rows.h describes them, or runs of length 1 if there is no time column.
 */
bool csv_timing_begin(CsvTiming *timing, RunSink *sink, GError **error);
bool csv_timing_finish(CsvTiming *timing, GError **error);

/* The rows per second, or 0 if the rows are uneven. These and the next must span some time. */
double spacing_even_rate(const TimeAxis *axis, TimedRows *rows);

/* Hands on uneven rows as even samples. Analog values are interpolated, and levels hold. */
bool resample_evenly(const CsvTiming *timing, GError **error);

/* Replaces rows that have several time columns with a row for each time that any of them has. */
bool resample_on_one_axis(CsvTiming *timing, GError **error);
