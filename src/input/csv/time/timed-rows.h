/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The rows of a table that has times, which are kept until the file has ended. */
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

/* Keeps the rows, and brings the figures up to date. */
bool timed_rows_add(CsvTiming *timing, const uint64_t *added, size_t count, GError **error);
