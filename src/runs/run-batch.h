/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gathers runs and passes them to a sink in batches. */
#pragma once

#include "runs/run.h"

typedef struct {
	RunSink sink;
	size_t run_words;
	uint64_t *runs, *next, *end; /* `next` is always free for a run */
} RunBatch;

void run_batch_init(RunBatch *batch, const SampleShape *shape, RunSink sink);
void run_batch_clear(RunBatch *batch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunBatch, run_batch_clear)

bool run_batch_flush(RunBatch *batch, GError **error);

/* Counts the run that has been written at `next`. */
static inline bool run_batch_commit(RunBatch *batch, GError **error)
{
	batch->next += batch->run_words;
	return G_LIKELY(batch->next < batch->end) || run_batch_flush(batch, error);
}

static inline bool run_batch_add(RunBatch *batch, uint64_t length, const uint64_t *state,
                                 GError **error)
{
	batch->next[RUN_LENGTH] = length;
	if (batch->run_words == NARROW_RUN_WORDS)
		batch->next[RUN_STATE] = *state;
	else
		memcpy(batch->next + RUN_STATE, state,
		       (batch->run_words - RUN_STATE) * sizeof(*state));
	return run_batch_commit(batch, error);
}
