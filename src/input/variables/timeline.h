/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Follows a simulation's time, and turns the state between timestamps into runs. */
#pragma once

#include "input/stages/pipeline.h"
#include "input/variables/provisional.h"
#include "runs/run-batch.h"

typedef struct {
	uint64_t *state;
	uint64_t now;
	uint64_t done;   /* runs have been made up to here; ahead of `now` before the window */
	uint64_t stop;   /* UINT64_MAX: none */
	bool has_begun;  /* there has been a time or a value */
	bool has_values; /* since `now` */
	bool has_stopped;
	RunBatch batch;
	Provisional *provisional; /* between the batch and the pipeline */
	Pipeline *pipeline;
	TimeFacts facts;
	uint64_t start;
	uint64_t longest_gap; /* in samples after downsampling; 0: any */
	uint64_t phase;       /* of the downsampling, for shortening gaps */
	uint64_t taken_out;   /* the ticks by which the gaps so far were shortened */
} Timeline;

/* The channels must be declared. `compress` is the option of that name. */
void timeline_init(Timeline *timeline, Pipeline *pipeline, const TimeFacts *facts,
                   const GivenTime *compress);
void timeline_clear(Timeline *timeline);

/* Where the samples start. With a skip= before `first_time`, all signals are low until then. */
uint64_t timeline_start(const Timeline *timeline, uint64_t first_time);

/* Makes a run of the state up to `time`, unless that is before the window. */
static inline bool timeline_run_to(Timeline *timeline, uint64_t time, GError **error)
{
	uint64_t done = timeline->done;

	if (G_UNLIKELY(time <= done))
		return true;
	timeline->done = time;
	return run_batch_add(&timeline->batch, time - done, timeline->state, error);
}

static inline bool timeline_stops_at(const Timeline *timeline, uint64_t time)
{
	return time >= timeline->stop && timeline->stop != UINT64_MAX;
}

/* Moves to a time that is not before `now`. */
bool timeline_move(Timeline *timeline, uint64_t time, GError **error);

/* Call when the state has been changed. Values before the first timestamp belong to time 0. */
bool timeline_note_value(Timeline *timeline, GError **error);

/* These mark the present time. `true_start` is in ticks. */
bool timeline_begin_frame(Timeline *timeline, uint64_t true_start, GError **error);
bool timeline_mark_trigger(Timeline *timeline, GError **error);

bool timeline_finish(Timeline *timeline, GError **error);
