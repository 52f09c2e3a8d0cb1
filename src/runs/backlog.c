/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "runs/backlog.h"

#include "base/error.h"

enum { MEMORY_BYTES = 4 << 20, FETCHED_BYTES = 64 << 10 };

Backlog *backlog_new(size_t run_words)
{
	return g_memdup2(&(Backlog){ spool_new(MEMORY_BYTES), .run_words = run_words },
	                 sizeof(Backlog));
}

void backlog_free(Backlog *backlog)
{
	if (!backlog)
		return;
	spool_free(backlog->spool);
	g_clear_error(&backlog->read_error);
	g_free(backlog);
}

bool backlog_add(Backlog *backlog, const uint64_t *runs, size_t count, GError **error)
{
	if (!spool_append(backlog->spool, runs, count * backlog->run_words * sizeof(*runs), error))
		return false;
	backlog->count += count;
	return true;
}

bool backlog_replay(Backlog *backlog, uint64_t most, RunSink sink, GError **error)
{
	g_auto(RunCursor) cursor = { .backlog = backlog };

	for (size_t count; most && (count = run_cursor_fetch(&cursor)); most -= count) {
		count = MIN(count, most);
		if (!sink.take(sink.data, cursor.next, count, error))
			return false;
	}
	return backlog_check(backlog, error);
}

bool backlog_check(const Backlog *backlog, GError **error)
{
	return !backlog->read_error || fail(error, ERROR_IO, "%s", backlog->read_error->message);
}

size_t run_cursor_fetch(RunCursor *cursor)
{
	Backlog *backlog = cursor->backlog;
	size_t words = backlog->run_words, bytes = words * sizeof(uint64_t);
	size_t most = FETCHED_BYTES / bytes + 1,
	       count = MIN(most, backlog->count - cursor->fetched);
	size_t overlap = cursor->fetched > 0;

	if (!cursor->buffer)
		cursor->buffer = g_malloc((most + 1) * bytes);
	if (!count || backlog->read_error ||
	    !spool_read(backlog->spool, (cursor->fetched - overlap) * bytes,
	                cursor->buffer + !overlap * words, (count + overlap) * bytes,
	                &backlog->read_error))
		return 0;
	cursor->next = cursor->buffer + words;
	cursor->end = cursor->next + count * words;
	if (!overlap)
		memcpy(cursor->buffer, cursor->next, bytes);
	cursor->fetched += count;
	return count;
}

void run_cursor_clear(RunCursor *cursor)
{
	g_free(cursor->buffer);
}
