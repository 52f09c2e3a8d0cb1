/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/stages/backlog.h"

#include "base/spool.h"

enum { MEMORY_BYTES = 8 << 20 };

struct Backlog {
	Spool *spool;
	size_t run_bytes, batch_runs;
};

Backlog *backlog_new(const SampleShape *shape)
{
	Backlog *backlog = g_new(Backlog, 1);

	*backlog = (Backlog){ spool_new(MEMORY_BYTES), shape_run_words(shape) * sizeof(uint64_t),
		              shape_batch_runs(shape) };
	return backlog;
}

void backlog_free(Backlog *backlog)
{
	if (!backlog)
		return;
	spool_free(backlog->spool);
	g_free(backlog);
}

bool backlog_add(Backlog *backlog, const uint64_t *runs, size_t count, GError **error)
{
	return spool_append(backlog->spool, runs, count * backlog->run_bytes, error);
}

uint64_t backlog_runs(const Backlog *backlog)
{
	return spool_size(backlog->spool) / backlog->run_bytes;
}

bool backlog_replay(const Backlog *backlog, uint64_t most, RunSink sink, GError **error)
{
	g_autofree uint64_t *runs = g_malloc_n(backlog->batch_runs, backlog->run_bytes);
	uint64_t total = MIN(most, backlog_runs(backlog));

	for (uint64_t done = 0, count; done < total; done += count) {
		count = MIN(backlog->batch_runs, total - done);
		if (!spool_read(backlog->spool, done * backlog->run_bytes, runs,
		                count * backlog->run_bytes, error) ||
		    !sink.take(sink.data, runs, count, error))
			return false;
	}
	return true;
}
