/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "runs/history.h"

#include "runs/packed-run.h"
#include "runs/run-batch.h"
#include "runs/spool.h"

enum { BLOCK_BYTES = 8 << 10, MEMORY_BYTES = 32 << 20 };

/* Runs are forgotten a block at a time, so that adding one costs next to nothing. */
typedef struct {
	uint64_t samples;
	size_t size;
	uint8_t records[]; /* packed runs */
} Block;

struct History {
	SampleShape shape;
	size_t state_bytes, block_bytes;
	uint64_t wanted;
	Spool *full_blocks;
	uint64_t samples_in_full_blocks;
	Block *newest;
	uint64_t *latest; /* the run that may yet grow, which is in no block */
};

History *history_new(const SampleShape *shape, uint64_t wanted_samples)
{
	size_t words = shape_state_words(shape);
	bool is_narrow = words == 1 && shape->logic_channels;
	/* A block is full at BLOCK_BYTES, so its last record may reach beyond that. */
	size_t block_bytes = sizeof(Block) + BLOCK_BYTES + (words + 2) * sizeof(uint64_t);
	History history = { .shape = *shape,
		            .state_bytes =
		                    is_narrow ? shape_unitsize(shape) : words * sizeof(uint64_t),
		            .block_bytes = block_bytes,
		            .wanted = wanted_samples,
		            .full_blocks = spool_new(MEMORY_BYTES),
		            .newest = g_malloc0(block_bytes),
		            .latest = g_new0(uint64_t, RUN_STATE + words) };

	return g_memdup2(&history, sizeof(history));
}

void history_free(History *history)
{
	if (!history)
		return;
	spool_free(history->full_blocks);
	g_free(history->newest);
	g_free(history->latest);
	g_free(history);
}

static bool store_newest(History *history, GError **error)
{
	if (!spool_append(history->full_blocks, history->newest, history->block_bytes, error))
		return false;
	history->samples_in_full_blocks += history->newest->samples;
	history->newest->samples = history->newest->size = 0;
	return true;
}

static bool forget_old_blocks(History *history, GError **error)
{
	while (history->samples_in_full_blocks > history->wanted) {
		uint64_t oldest;

		if (!spool_read(history->full_blocks, offsetof(Block, samples), &oldest,
		                sizeof(oldest), error))
			return false;
		if (history->samples_in_full_blocks - oldest < history->wanted)
			break;
		spool_discard(history->full_blocks, history->block_bytes);
		history->samples_in_full_blocks -= oldest;
	}
	return true;
}

/* Whole words of the state are stored, and the next record overwrites the excess. */
RUN_LOOP void add_record(Block *block, const uint64_t *run, size_t run_words, size_t state_bytes)
{
	uint8_t *at = packed_run_begin(block->records + block->size, run[RUN_LENGTH]);

	memcpy(at, run + RUN_STATE, (run_words - RUN_STATE) * sizeof(*run));
	block->size = (size_t)(at - block->records) + state_bytes;
	block->samples += run[RUN_LENGTH];
}

RUN_LOOP bool add_runs(History *history, const uint64_t *runs, size_t count, size_t run_words,
                       GError **error)
{
	uint64_t *latest = history->latest;

	for (; count; count--, runs += run_words) {
		if (!memcmp(latest + RUN_STATE, runs + RUN_STATE,
		            (run_words - RUN_STATE) * sizeof(*runs))) {
			latest[RUN_LENGTH] += runs[RUN_LENGTH];
			continue;
		}
		if (history->newest->size >= BLOCK_BYTES &&
		    !(store_newest(history, error) && forget_old_blocks(history, error)))
			return false;
		add_record(history->newest, latest, run_words, history->state_bytes);
		memcpy(latest, runs, run_words * sizeof(*runs));
	}
	return true;
}

bool history_add(History *history, const uint64_t *runs, size_t count, GError **error)
{
	size_t words = shape_run_words(&history->shape);

	return !history->wanted ||
	       (words == NARROW_RUN_WORDS ? add_runs(history, runs, count, NARROW_RUN_WORDS, error)
	                                  : add_runs(history, runs, count, words, error));
}

void history_forget(History *history)
{
	spool_discard(history->full_blocks, spool_size(history->full_blocks));
	history->samples_in_full_blocks = history->latest[RUN_LENGTH] = 0;
	history->newest->samples = history->newest->size = 0;
}

static uint64_t samples_held(const History *history)
{
	return history->samples_in_full_blocks + history->newest->samples +
	       history->latest[RUN_LENGTH];
}

uint64_t history_samples(const History *history)
{
	return MIN(history->wanted, samples_held(history));
}

typedef struct {
	RunBatch batch;
	size_t state_bytes;
	uint64_t surplus; /* the oldest samples that are still to be passed over */
} Replay;

static bool replay_run(Replay *replay, uint64_t length, const void *state, GError **error)
{
	uint64_t skipped = MIN(replay->surplus, length), *run = replay->batch.next;

	replay->surplus -= skipped;
	run[RUN_LENGTH] = length - skipped;
	run[RUN_STATE] = 0;
	memcpy(run + RUN_STATE, state, replay->state_bytes);
	return !run[RUN_LENGTH] || run_batch_commit(&replay->batch, error);
}

static bool replay_block(Replay *replay, const Block *block, GError **error)
{
	PackedRuns runs = { block->records, block->records + block->size, replay->state_bytes };
	uint64_t length;

	for (const uint8_t *state; (state = packed_runs_take(&runs, &length));)
		if (!replay_run(replay, length, state, error))
			return false;
	return true;
}

bool history_replay(const History *history, RunSink sink, GError **error)
{
	Replay replay = { .state_bytes = history->state_bytes,
		          .surplus = samples_held(history) - history_samples(history) };
	g_autofree Block *block = g_malloc(history->block_bytes);
	bool is_fine = true;

	run_batch_init(&replay.batch, &history->shape, sink);
	for (uint64_t at = 0; is_fine && at < spool_size(history->full_blocks);
	     at += history->block_bytes)
		is_fine =
			spool_read(history->full_blocks, at, block, history->block_bytes, error) &&
			replay_block(&replay, block, error);
	is_fine = is_fine && replay_block(&replay, history->newest, error) &&
	          replay_run(&replay, history->latest[RUN_LENGTH], history->latest + RUN_STATE,
	                     error) &&
	          run_batch_flush(&replay.batch, error);
	run_batch_clear(&replay.batch);
	return is_fine;
}
