/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps rows with their times until the end of the file, when their spacing can be judged. */
#pragma once

#include "bus/runs.h"

/* A row is a run that has its time, in ticks since the first row, in place of its length. */
enum { ROW_TIME = RUN_LENGTH };

typedef struct {
	uint64_t count;
	uint64_t span;
	uint64_t greatest_step;
	uint64_t least_real_step; /* that is not 0 */
	uint64_t empty_steps;
	bool has_repeats; /* a row other than the last has the state of the one before */
} RowFigures;

static inline uint64_t row_figures_least_step(const RowFigures *figures)
{
	return figures->empty_steps ? 0 : figures->least_real_step;
}

typedef struct TimedRows TimedRows;

TimedRows *timed_rows_new(const SampleShape *shape);
void timed_rows_free(TimedRows *rows);

RunSink timed_rows_sink(TimedRows *rows);
const RowFigures *timed_rows_figures(const TimedRows *rows);

/* Gives all rows to `sink`, as often as it is called. */
bool timed_rows_replay(const TimedRows *rows, RunSink sink, GError **error);

/*
 * Gives `sink` a run from each row's time to the next, unless that
 * is empty; the last row has none.
 */
bool timed_rows_replay_held(const TimedRows *rows, RunSink sink, GError **error);

const uint64_t *timed_rows_last_state(const TimedRows *rows);
