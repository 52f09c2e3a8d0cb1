/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Follows a simulation's time, and turns the state between timestamps into runs. */
#pragma once

#include "input/stages/pipeline.h"
#include "input/stages/run-batch.h"

typedef struct {
	uint64_t *state;
	uint64_t now;
	uint64_t done;   /* runs have been made up to here; ahead of `now` before the window */
	uint64_t stop;   /* UINT64_MAX: none */
	bool has_begun;  /* there has been a time or a value */
	bool has_values; /* since `now` */
	bool has_stopped;
	RunBatch batch;
	Pipeline *pipeline;
	TimeFacts facts;
	uint64_t start;
	uint64_t longest_gap; /* in samples after downsampling; 0: any */
	uint64_t phase;       /* of the downsampling, for shortening gaps */
} VcdTimeline;

/* The channels must be declared. `compress` is the option of that name. */
void vcd_timeline_init(VcdTimeline *timeline, Pipeline *pipeline, const TimeFacts *facts,
                       const GivenTime *compress);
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

/* Call when the state has been changed. Values before the first timestamp belong to time 0. */
bool vcd_timeline_note_value(VcdTimeline *timeline, GError **error);

bool vcd_timeline_finish(VcdTimeline *timeline, GError **error);
