/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The edges that are kept of one channel, in bounded memory.
 *
 * They are kept or dropped in blocks. A log keeps its first blocks, its last two, and those around
 * each moment of interest: when any channel begins to change, and when one has become four times as
 * busy. All logs share those moments. So a data line that first speaks late finds the edges of its
 * clock kept too, however long that clock has run.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The samples from `from` up to, but without, `to`. */
typedef struct {
	uint64_t from, to;
} Span;

/* What the logs of one capture share. Starts as all zeros. */
typedef struct {
	uint64_t latest_moment;
	size_t long_logs, kept_blocks;
} LogPool;

/* Starts as all zeros. */
typedef struct {
	/* The sample after each change. They are dropped in pairs, so levels alternate. */
	uint64_t *edges;
	size_t count, room;
	GArray *gaps; /* Span: where edges were dropped. NULL if none were. */
	/* The pool had no room for one more log, so this one only holds edges to be measured. */
	bool is_abandoned;

	size_t capacity;
	uint64_t full_blocks, next_busy_block;
	uint64_t context_start; /* a moment from here on keeps the last block but one */
	bool dropped_last;
} EdgeLog;

void edge_log_clear(EdgeLog *log);

/* For a log whose `count` has reached its `room`, before the edge at `time` is added. */
void edge_log_make_room(EdgeLog *log, LogPool *pool, uint64_t time);
