/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes runs from the changes of up to 64 logic channels. */
#pragma once

#include "input/stages/pipeline.h"
#include "runs/run-batch.h"

enum { MOST_LEVEL_CHANNELS = 64 };

#define NO_TRIGGER UINT64_MAX

typedef struct {
	RunBatch batch;
	uint64_t levels;
	uint64_t position; /* where the present levels began */
} LevelRuns;

/* Declares logic channels with these names, which are made unique, and their timing. */
bool level_runs_declare(Pipeline *pipeline, const GPtrArray *names, double rate, uint64_t count,
                        uint64_t trigger, GError **error);

/* Starts at the sample `position`, and passes over those before it. */
void level_runs_init(LevelRuns *runs, Pipeline *pipeline, uint64_t position);
void level_runs_clear(LevelRuns *runs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LevelRuns, level_runs_clear)

/* The present levels last up to the sample `position`, at which the channels in `flips` change. */
static inline bool level_runs_flip(LevelRuns *runs, uint64_t position, uint64_t flips,
                                   GError **error)
{
	uint64_t *run = runs->batch.next, length = position - runs->position;

	run[RUN_LENGTH] = length;
	run[RUN_STATE] = runs->levels;
	runs->levels ^= flips;
	runs->position = position;
	return !length || run_batch_commit(&runs->batch, error);
}

/* The present levels last up to the sample `end`. */
bool level_runs_finish(LevelRuns *runs, uint64_t end, GError **error);
