/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Runs that must wait: until the thresholds are chosen, the client can take samples, or the spacing
 * of a table's rows is known.
 */
#pragma once

#include "runs/run.h"
#include "runs/spool.h"

typedef struct {
	Spool *spool;
	size_t run_words;
	uint64_t count;
	GError *read_error; /* of a RunCursor, which then ended early */
} Backlog;

Backlog *backlog_new(size_t run_words);
void backlog_free(Backlog *backlog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Backlog, backlog_free)

bool backlog_add(Backlog *backlog, const uint64_t *runs, size_t count, GError **error);

/* Gives `sink` the first `most` runs, and keeps them. */
bool backlog_replay(Backlog *backlog, uint64_t most, RunSink sink, GError **error);

/* Fails if a cursor has ended early. */
bool backlog_check(const Backlog *backlog, GError **error);

/*
 * Goes through the runs, and starts as { .backlog = backlog }. The run before each stays in memory
 * too; the first run's is itself.
 */
typedef struct {
	Backlog *backlog;
	uint64_t fetched;
	uint64_t *buffer, *next, *end;
} RunCursor;

/* Fetches the runs from `next` to `end`, and returns their number. */
size_t run_cursor_fetch(RunCursor *cursor);

/* NULL after the last. */
static inline const uint64_t *run_cursor_next(RunCursor *cursor)
{
	if (cursor->next == cursor->end && !run_cursor_fetch(cursor))
		return NULL;
	return (cursor->next += cursor->backlog->run_words) - cursor->backlog->run_words;
}

void run_cursor_clear(RunCursor *cursor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunCursor, run_cursor_clear)
