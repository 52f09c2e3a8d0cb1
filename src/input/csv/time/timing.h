/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Keeps rows with times until the end of the file, when their spacing can be judged. Then it hands
 * them on to the pipeline: as a sample each, as changes at their times, or interpolated.
 */
#pragma once

#include "input/csv/time/time-axis.h"
#include "input/stages/pipeline.h"
#include "runs/backlog.h"

typedef struct {
	const TimeAxis *axis;
	uint64_t samplerate; /* the option */
	Pipeline *pipeline;
	double second; /* in ticks */
	Backlog *rows; /* NULL if there is no time column, and rows stream through */
	RowFigures figures;
	uint64_t *last_row;
	bool is_past_stop;
	bool is_whole; /* the file has been read to its end, with no damage */
} CsvTiming;

/*
 * The first three fields must be set, and the caller frees `rows` and `last_row` in the end. The
 * sink takes rows as time-axis.h describes them, or runs of length 1 if there is no time column.
 */
bool csv_timing_begin(CsvTiming *timing, RunSink *sink, GError **error);
bool csv_timing_finish(CsvTiming *timing, GError **error);

/* Keeps the rows, and brings the figures up to date. */
bool spacing_add_rows(CsvTiming *timing, const uint64_t *added, size_t count, GError **error);

/* The rows per second, or 0 if the rows are uneven. These and the next must span some time. */
double spacing_even_rate(const CsvTiming *timing);

/* Hands on uneven rows as even samples. Analog values are interpolated, and levels hold. */
bool resample_evenly(const CsvTiming *timing, GError **error);

/* Replaces rows that have several time columns with a row for each time that any of them has. */
bool resample_on_one_axis(CsvTiming *timing, GError **error);
