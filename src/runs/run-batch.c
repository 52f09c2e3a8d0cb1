/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "runs/run-batch.h"

void run_batch_init(RunBatch *batch, const SampleShape *shape, RunSink sink)
{
	size_t words = shape_batch_runs(shape) * shape_run_words(shape);

	batch->sink = sink;
	batch->run_words = shape_run_words(shape);
	/* The spare word is for state_put_bits(). */
	batch->runs = batch->next = g_new0(uint64_t, words + 1);
	batch->end = batch->runs + words;
}

void run_batch_clear(RunBatch *batch)
{
	g_clear_pointer(&batch->runs, g_free);
}

bool run_batch_flush(RunBatch *batch, GError **error)
{
	size_t count = (size_t)(batch->next - batch->runs) / batch->run_words;

	batch->next = batch->runs;
	return !count || batch->sink.take(batch->sink.data, batch->runs, count, error);
}
