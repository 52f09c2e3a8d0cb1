/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/history.h"

#include "base/spool.h"

enum { BLOCK_RUNS = 2048, MEMORY_BYTES = 32 << 20 };

typedef struct {
	uint32_t length, levels;
} ShortRun;

/* Runs are forgotten a block at a time, so that adding one costs next to nothing. */
typedef struct {
	uint64_t samples;
	size_t count;
	ShortRun runs[BLOCK_RUNS];
} Block;

struct History {
	uint64_t wanted, held;
	Spool *full_blocks;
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
	history->newest.samples = history->newest.count = 0;
	return true;
}

static bool forget_old_blocks(History *history, GError **error)
{
	while (spool_size(history->full_blocks)) {
		uint64_t oldest;

		if (!spool_read(history->full_blocks, offsetof(Block, samples), &oldest,
		                sizeof(oldest), error))
			return false;
		if (history->held - oldest < history->wanted)
			break;
		spool_discard(history->full_blocks, sizeof(Block));
		history->held -= oldest;
	}
	return true;
}

static bool add_run(History *history, ShortRun run, GError **error)
{
	Block *block = &history->newest;
	ShortRun *last = block->count ? &block->runs[block->count - 1] : NULL;

	if (last && last->levels == run.levels && run.length <= UINT32_MAX - last->length) {
		last->length += run.length;
	} else {
		if (block->count == BLOCK_RUNS &&
		    !(store_newest(history, error) && forget_old_blocks(history, error)))
			return false;
		block->runs[block->count++] = run;
	}
	block->samples += run.length;
	history->held += run.length;
	return true;
}

bool history_add(History *history, const uint64_t *runs, size_t count, GError **error)
{
	for (; history->wanted && count; count--, runs += NARROW_RUN_WORDS) {
		for (uint64_t left = runs[RUN_LENGTH]; left;) {
			ShortRun run = { (uint32_t)MIN(left, UINT32_MAX),
				         (uint32_t)runs[RUN_STATE] };

			if (!add_run(history, run, error))
				return false;
			left -= run.length;
		}
	}
	return true;
}

uint64_t history_samples(const History *history)
{
	return MIN(history->wanted, history->held);
}

bool history_send(History *history, Bus *bus, GError **error)
{
	uint64_t surplus = history->held - history_samples(history);
	Block *block = &history->newest;

	if (!store_newest(history, error))
		return false;
	for (uint64_t at = 0; at < spool_size(history->full_blocks); at += sizeof(Block)) {
		if (!spool_read(history->full_blocks, at, block, sizeof(Block), error))
			return false;
		for (size_t i = 0; i < block->count; i++) {
			uint64_t levels = block->runs[i].levels;
			uint64_t skipped = MIN(surplus, block->runs[i].length);

			surplus -= skipped;
			bus_send_run(bus, &levels, block->runs[i].length - skipped);
		}
	}
	return true;
}
