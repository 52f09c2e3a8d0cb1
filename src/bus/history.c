/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/history.h"

#include "runs/spool.h"

enum { BLOCK_RUNS = 2048, MEMORY_BYTES = 32 << 20 };

typedef struct {
	uint16_t length, levels;
} ShortRun;

/* Runs are forgotten a block at a time, so that adding one costs next to nothing. */
typedef struct {
	uint64_t samples;
	size_t count;
	ShortRun runs[BLOCK_RUNS];
} Block;

struct History {
	uint64_t wanted;
	Spool *full_blocks;
	uint64_t samples_in_full_blocks;
	Block newest;
};

History *history_new(uint64_t wanted_samples)
{
	History *history = g_new0(History, 1);

	history->wanted = wanted_samples;
	history->full_blocks = spool_new(MEMORY_BYTES);
	return history;
}

void history_free(History *history)
{
	if (!history)
		return;
	spool_free(history->full_blocks);
	g_free(history);
}

static bool store_newest(History *history, GError **error)
{
	if (!spool_append(history->full_blocks, &history->newest, sizeof(Block), error))
		return false;
	history->samples_in_full_blocks += history->newest.samples;
	history->newest.samples = history->newest.count = 0;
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
		spool_discard(history->full_blocks, sizeof(Block));
		history->samples_in_full_blocks -= oldest;
	}
	return true;
}

static inline bool add_run(History *history, ShortRun run, GError **error)
{
	Block *block = &history->newest;
	ShortRun *last = block->count ? &block->runs[block->count - 1] : NULL;

	if (last && last->levels == run.levels && run.length <= UINT16_MAX - last->length) {
		last->length += run.length;
	} else {
		if (block->count == BLOCK_RUNS &&
		    !(store_newest(history, error) && forget_old_blocks(history, error)))
			return false;
		block->runs[block->count++] = run;
	}
	block->samples += run.length;
	return true;
}

bool history_add(History *history, const uint64_t *runs, size_t count, GError **error)
{
	for (; history->wanted && count; count--, runs += NARROW_RUN_WORDS) {
		for (uint64_t left = runs[RUN_LENGTH]; left;) {
			ShortRun run = { (uint16_t)MIN(left, UINT16_MAX),
				         (uint16_t)runs[RUN_STATE] };

			if (!add_run(history, run, error))
				return false;
			left -= run.length;
		}
	}
	return true;
}

static uint64_t samples_held(const History *history)
{
	return history->samples_in_full_blocks + history->newest.samples;
}

uint64_t history_samples(const History *history)
{
	return MIN(history->wanted, samples_held(history));
}

/* Sends the block's samples but for the first `*surplus`, which it counts down. */
static void send_block(const Block *block, uint64_t *surplus, Bus *bus)
{
	uint64_t runs[BLOCK_RUNS * NARROW_RUN_WORDS];
	size_t count = 0;

	for (size_t i = 0; i < block->count; i++) {
		uint64_t skipped = MIN(*surplus, block->runs[i].length);
		uint64_t *run = runs + count * NARROW_RUN_WORDS;

		*surplus -= skipped;
		run[RUN_LENGTH] = block->runs[i].length - skipped;
		run[RUN_STATE] = block->runs[i].levels;
		count += run[RUN_LENGTH] != 0;
	}
	bus_send_runs(bus, runs, count);
}

bool history_send(const History *history, Bus *bus, GError **error)
{
	uint64_t surplus = samples_held(history) - history_samples(history);
	Block block;

	for (uint64_t at = 0; at < spool_size(history->full_blocks); at += sizeof(Block)) {
		if (!spool_read(history->full_blocks, at, &block, sizeof(Block), error))
			return false;
		send_block(&block, &surplus, bus);
	}
	send_block(&history->newest, &surplus, bus);
	return true;
}
