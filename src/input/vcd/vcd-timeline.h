/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Follows a VCD's time, and turns the state between timestamps into runs for the time base. */
#pragma once

#include "input/stages/run-batch.h"
#include "input/timebase/timebase.h"

/* Which part of the file is wanted, in ticks. */
typedef struct {
	bool has_start;
	uint64_t start;
	uint64_t stop;        /* UINT64_MAX: none */
	uint64_t longest_gap; /* in samples after downsampling; 0: any */
} VcdWindow;

typedef struct {
	uint64_t *state;
	uint64_t now;
	uint64_t done;   /* runs have been made up to here; ahead of `now` before the window */
	bool has_values; /* since `now` */
	bool has_stopped;
	VcdWindow window;
	RunBatch batch;
	TimeFacts facts;
	Feed *feed;
	Timebase *timebase; /* NULL before the first time */
	uint64_t phase;     /* of the downsampling, for shortening gaps */
	bool has_failed;
} VcdTimeline;

void vcd_timeline_init(VcdTimeline *timeline, const VcdWindow *window, const TimeFacts *facts,
                       Feed *feed);
void vcd_timeline_clear(VcdTimeline *timeline);

/* Makes a run of the state up to `time`, unless that is before the window. */
static inline bool vcd_timeline_run_to(VcdTimeline *timeline, uint64_t time, GError **error)
{
	uint64_t done = timeline->done;

	if (G_UNLIKELY(time <= done))
		return true;
	timeline->done = time;
	return run_batch_add(&timeline->batch, time - done, timeline->state, error);
}

/* Moves to a time that is not before `now`. */
bool vcd_timeline_move(VcdTimeline *timeline, uint64_t time, GError **error);

/* Call before the state is changed: values before the first timestamp belong to time 0. */
void vcd_timeline_note_value(VcdTimeline *timeline);

bool vcd_timeline_finish(VcdTimeline *timeline, GError **error);
