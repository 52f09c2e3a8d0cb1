/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a file says about its time, and how a row carries its own. */
#pragma once

#include "input/csv/time/clock.h"

/*
 * A row is a run that has its time, in ticks, in place of its length. The times of further time
 * columns follow its state.
 */
enum { ROW_TIME = RUN_LENGTH };
#define NO_TIME UINT64_MAX

typedef struct {
	uint64_t count, span;
	uint64_t least_step, greatest_step; /* the least is that of those that are not 0 */
	uint64_t empty_steps;
	/*
	 * The rows are no list of changes: they are analog, or a row before the last one repeats
	 * the levels of the row above.
	 */
	bool are_samples;
	bool last_repeats; /* known only while `are_samples` is false */
} RowFigures;

typedef struct TimeAxis TimeAxis;
struct TimeAxis {
	CsvClock *clocks; /* one for each time column; with none, each row is a sample */
	size_t clock_count;
	SampleShape shape;
	double stated_rate;    /* or 0 */
	double stated_count;   /* of samples at that rate; or 0 */
	bool lists_changes;    /* as its heading says, unless the rows show otherwise */
	bool omits_channels;   /* so that a row may be there for a change that is not seen */
	bool has_segments;     /* the time starts again with each */
	bool is_padded;        /* with rows that have a time and nothing else */
	bool rate_is_sampling; /* rows may be left out, but all lie on the stated rate */
	bool rate_is_exact;    /* where the times are not; analog values hold between rows */
	/* For times that are known to drift: the ticks in a true second. May be NULL. */
	uint64_t (*true_second)(const TimeAxis *axis, const RowFigures *figures);
};

static inline size_t axis_row_words(const TimeAxis *axis)
{
	return shape_run_words(&axis->shape) + MAX(1, axis->clock_count) - 1;
}

/* Where in a row the time of a clock is. */
static inline size_t axis_time_word(const TimeAxis *axis, size_t clock)
{
	return clock ? shape_run_words(&axis->shape) + clock - 1 : ROW_TIME;
}
