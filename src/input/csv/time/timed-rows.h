/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps rows with their times until the end of the file, when their spacing can be judged. */
#pragma once

#include "base/spool.h"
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
	bool are_samples; /* and no changes: they are analog, or one before the last is a repeat */
} RowFigures;

/* What a file says about its time. */
typedef struct TimeAxis TimeAxis;
struct TimeAxis {
	CsvClock *clocks; /* one for each time column; with none, each row is a sample */
	size_t clock_count;
	SampleShape shape;
	double stated_rate;    /* or 0 */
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

typedef struct {
	size_t row_words;
	Spool *spool;
	RowFigures figures;
	uint64_t *last;
	bool last_repeats;
	GError *read_error; /* of a RowCursor, which then ended early */
} TimedRows;

TimedRows *timed_rows_new(size_t row_words, const SampleShape *shape);
void timed_rows_free(TimedRows *rows);
bool timed_rows_add(TimedRows *rows, const uint64_t *added, size_t count, GError **error);

bool rows_have_same_state(const uint64_t *row, const uint64_t *other, size_t row_words);

/* Goes through the rows. The row before each stays in memory too; the first row's is itself. */
typedef struct {
	TimedRows *rows;
	uint64_t fetched;
	uint64_t *buffer, *next, *end;
} RowCursor;

/* Fetches the rows from `next` to `end`, and returns their number. */
size_t row_cursor_fetch(RowCursor *cursor);

/* NULL after the last. A cursor starts as { .rows = rows }. */
static inline const uint64_t *row_cursor_next(RowCursor *cursor)
{
	if (cursor->next == cursor->end && !row_cursor_fetch(cursor))
		return NULL;
	return (cursor->next += cursor->rows->row_words) - cursor->rows->row_words;
}

static inline void row_cursor_clear(RowCursor *cursor)
{
	g_free(cursor->buffer);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RowCursor, row_cursor_clear)
