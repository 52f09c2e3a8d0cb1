/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/measure/edge-log.h"

#include <string.h>

enum {
	SHORT_LOG_EDGES = 16,
	BLOCK_EDGES = 2048,
	FIRST_BLOCKS = 8,
	MOST_BLOCKS_OF_LOG = 64,
	/* These two bound all logs together: 32 MiB of last blocks, and 32 MiB of others. */
	MOST_LONG_LOGS = 1024,
	MOST_KEPT_BLOCKS = 2048
};

void edge_log_clear(EdgeLog *log)
{
	g_free(log->edges);
	g_clear_pointer(&log->gaps, g_array_unref);
	*log = (EdgeLog){ 0 };
}

static void set_room(EdgeLog *log, size_t room)
{
	if (room > log->capacity) {
		log->capacity = room;
		log->edges = g_renew(uint64_t, log->edges, room);
	}
	log->room = room;
}

/* A channel's very first edges may be stray ones, so each step of growth is a moment. */
static void grow_first_block(EdgeLog *log, LogPool *pool, uint64_t time)
{
	if (log->room == SHORT_LOG_EDGES &&
	    (log->is_abandoned || pool->long_logs == MOST_LONG_LOGS)) {
		log->is_abandoned = true;
		log->count = 0;
		return;
	}
	pool->long_logs += log->room == SHORT_LOG_EDGES;
	pool->latest_moment = time;
	set_room(log, CLAMP(16 * log->room, SHORT_LOG_EDGES, BLOCK_EDGES));
}

static bool is_worth_keeping(const EdgeLog *log, const LogPool *pool)
{
	return pool->kept_blocks < MOST_KEPT_BLOCKS &&
	       log->count < (size_t)MOST_BLOCKS_OF_LOG * BLOCK_EDGES &&
	       (log->full_blocks <= FIRST_BLOCKS + 1 || pool->latest_moment >= log->context_start);
}

static void drop_block(EdgeLog *log, uint64_t *block)
{
	Span gap = { block[0], block[BLOCK_EDGES - 1] };

	if (!log->gaps)
		log->gaps = g_array_new(FALSE, FALSE, sizeof(Span));
	if (log->dropped_last)
		g_array_index(log->gaps, Span, log->gaps->len - 1).to = gap.to;
	else
		g_array_append_val(log->gaps, gap);
	memcpy(block, block + BLOCK_EDGES, BLOCK_EDGES * sizeof(*block));
	log->count -= BLOCK_EDGES;
}

/* The decision lags by a block, so that what leads up to a moment is kept too. */
static void judge_last_block_but_one(EdgeLog *log, LogPool *pool)
{
	uint64_t *block = log->edges + log->count - (size_t)2 * BLOCK_EDGES;
	bool is_kept = is_worth_keeping(log, pool);

	log->context_start = block[0];
	if (is_kept)
		pool->kept_blocks++;
	else
		drop_block(log, block);
	log->dropped_last = !is_kept;
}

void edge_log_make_room(EdgeLog *log, LogPool *pool, uint64_t time)
{
	if (log->room < BLOCK_EDGES) {
		grow_first_block(log, pool, time);
		return;
	}
	if (++log->full_blocks > 1)
		judge_last_block_but_one(log, pool);
	if (log->full_blocks >= MAX(log->next_busy_block, (uint64_t)4 * FIRST_BLOCKS)) {
		log->next_busy_block = 4 * log->full_blocks;
		pool->latest_moment = time;
	}
	set_room(log, log->count + BLOCK_EDGES);
}
