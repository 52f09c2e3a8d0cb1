/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "runs/sample-queue.h"

#include "base/words.h"

void sample_queue_init(SampleQueue *queue, size_t memory_limit)
{
	*queue = (SampleQueue){ .samples = spool_new(memory_limit),
		                .later_stretches = spool_new(memory_limit) };
}

void sample_queue_clear(SampleQueue *queue)
{
	spool_free(queue->samples);
	spool_free(queue->later_stretches);
}

static bool add_stretch(SampleQueue *queue, Stretch stretch, const void *data, GError **error)
{
	if (!spool_append(queue->samples, data,
	                  (stretch.is_run ? 1 : stretch.count) * queue->sample_size, error))
		return false;
	if (!queue->count)
		queue->first = stretch;
	else if (queue->count == queue->first.count && !queue->first.is_run && !stretch.is_run)
		queue->first.count += stretch.count;
	else if (!spool_append(queue->later_stretches, &stretch, sizeof(stretch), error))
		return false;
	queue->count += stretch.count;
	return true;
}

bool sample_queue_add(SampleQueue *queue, const Samples *samples, GError **error)
{
	queue->sample_size = samples->size;
	for (size_t run = 0; run < samples->run_count; run++)
		if (!add_stretch(queue, (Stretch){ samples_run_length(samples, run), true },
		                 samples_of_run(samples, run), error))
			return false;
	return samples->run_count ||
	       add_stretch(queue, (Stretch){ samples->count, false }, samples->data, error);
}

bool sample_queue_take(SampleQueue *queue, size_t count, void *out, size_t wanted, GError **error)
{
	size_t size = queue->sample_size;
	Stretch *first = &queue->first;

	if (!spool_read(queue->samples, 0, out, (first->is_run ? 1 : wanted) * size, error))
		return false;
	first->count -= count;
	queue->count -= count;
	if (first->is_run)
		repeat_bytes(out, size, wanted * size);
	spool_discard(queue->samples, (first->is_run ? !first->count : count) * size);
	if (first->count || !queue->count)
		return true;
	if (!spool_read(queue->later_stretches, 0, first, sizeof(*first), error))
		return false;
	spool_discard(queue->later_stretches, sizeof(*first));
	return true;
}
