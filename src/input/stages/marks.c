/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/stages/marks.h"

#include <math.h>

#include "runs/spool.h"

enum { MEMORY_BYTES = 4 << 20 };

struct Marks {
	uint64_t window_start, window_stop;
	StartTime start_time;
	Mark first;
	Spool *rest;
	GError *error;
};

Marks *marks_new(void)
{
	return g_memdup2(&(Marks){ .window_stop = UINT64_MAX,
	                           .first.position = NO_MARK,
	                           .rest = spool_new(MEMORY_BYTES) },
	                 sizeof(Marks));
}

void marks_free(Marks *marks)
{
	if (!marks)
		return;
	spool_free(marks->rest);
	g_clear_error(&marks->error);
	g_free(marks);
}

void marks_set_window(Marks *marks, uint64_t start, uint64_t stop, long double per_second)
{
	marks->window_start = start;
	marks->window_stop = stop;
	marks->start_time.skipped = per_second > 0 ? (long double)start / per_second : 0;
}

void marks_set_start_time(Marks *marks, int64_t ns)
{
	marks->start_time.is_known = true;
	marks->start_time.ns = ns;
}

void marks_set_start_seconds(Marks *marks, long double seconds)
{
	long double ns = roundl(seconds * 1e9L);

	if (fabsl(ns) < 0x1p63L)
		marks_set_start_time(marks, (int64_t)ns);
}

/* A frame that begins before the window is cut short, and what is left keeps its true time. */
void marks_add_frame(Marks *marks, uint64_t position, uint64_t true_start)
{
	if (position < marks->window_stop)
		marks_append(marks, &(Mark){ position - MIN(position, marks->window_start),
		                             (int64_t)(true_start - position + marks->window_start),
		                             MARK_FRAME });
}

void marks_add_trigger(Marks *marks, uint64_t position)
{
	if (position >= marks->window_start && position < marks->window_stop)
		marks_append(marks, &(Mark){ position - marks->window_start, 0, MARK_TRIGGER });
}

StartTime *marks_start_time(Marks *marks)
{
	return &marks->start_time;
}

void marks_append(Marks *marks, const Mark *mark)
{
	if (marks->first.position == NO_MARK)
		marks->first = *mark;
	else if (!marks->error)
		spool_append(marks->rest, mark, sizeof(*mark), &marks->error);
}

const Mark *marks_first(const Marks *marks)
{
	return &marks->first;
}

void marks_drop_first(Marks *marks)
{
	if (!marks->error && spool_size(marks->rest) &&
	    spool_read(marks->rest, 0, &marks->first, sizeof(Mark), &marks->error))
		spool_discard(marks->rest, sizeof(Mark));
	else
		marks->first.position = NO_MARK;
}

bool marks_check(const Marks *marks, GError **error)
{
	if (marks->error)
		g_propagate_error(error, g_error_copy(marks->error));
	return !marks->error;
}
