/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/aligner.h"

#include "runs/sample-queue.h"

enum { MEMORY_BYTES = 16 << 20, MIN_STREAM_MEMORY = 16 << 10, BLOCK_BYTES = 256 << 10 };

/* A stream is one analog channel, or, after those, all the logic ones. */
struct Aligner {
	const Recording *recording;
	RowsCallback *callback;
	void *data;
	size_t stream_count, empty_streams;
	SampleQueue *queues;
	const void **blocks;
	uint8_t *buffer;
	size_t buffer_rows;
	uint64_t rows_given;
};

Aligner *aligner_new(const Recording *recording, RowsCallback *callback, void *data)
{
	size_t count = recording->analog->len + (recording->logic->len > 0);
	Aligner *aligner = g_new(Aligner, 1);

	*aligner = (Aligner){ .recording = recording,
		              .callback = callback,
		              .data = data,
		              .stream_count = count,
		              .empty_streams = count,
		              .queues = g_new(SampleQueue, count),
		              .blocks = g_new0(const void *, count + 1) };
	for (size_t i = 0; i < count; i++)
		sample_queue_init(&aligner->queues[i],
		                  MAX(MIN_STREAM_MEMORY, MEMORY_BYTES / count));
	return aligner;
}

void aligner_free(Aligner *aligner)
{
	if (!aligner)
		return;
	for (size_t i = 0; i < aligner->stream_count; i++)
		sample_queue_clear(&aligner->queues[i]);
	g_free(aligner->queues);
	g_free(aligner->blocks);
	g_free(aligner->buffer);
	g_free(aligner);
}

static void give_rows(Aligner *aligner, size_t count, bool are_equal)
{
	Rows rows = { count, aligner->blocks[aligner->recording->analog->len],
		      (const float *const *)aligner->blocks, are_equal };

	aligner->callback(aligner->data, &rows);
	aligner->rows_given += count;
}

static void make_buffer(Aligner *aligner)
{
	size_t row_bytes =
		aligner->recording->analog->len * sizeof(float) + aligner->recording->unitsize;

	aligner->buffer_rows = MAX(1, BLOCK_BYTES / row_bytes);
	aligner->buffer = g_malloc(aligner->buffer_rows * row_bytes);
}

/* Gives one block of rows from the streams that are not empty. */
static bool give_block(Aligner *aligner, GError **error)
{
	size_t count = SIZE_MAX;
	bool are_equal = true;

	if (!aligner->buffer)
		make_buffer(aligner);
	for (size_t i = 0; i < aligner->stream_count; i++) {
		if (aligner->queues[i].count) {
			count = MIN(count, aligner->queues[i].first.count);
			are_equal &= aligner->queues[i].first.is_run;
		}
	}
	if (!are_equal)
		count = MIN(count, aligner->buffer_rows);

	size_t wanted = are_equal ? 1 : count;
	uint8_t *block = aligner->buffer;

	for (size_t i = 0; i < aligner->stream_count; i++) {
		SampleQueue *queue = &aligner->queues[i];

		aligner->blocks[i] = queue->count ? block : NULL;
		if (!queue->count)
			continue;
		if (!sample_queue_take(queue, count, block, wanted, error))
			return false;
		aligner->empty_streams += !queue->count;
		block += wanted * queue->sample_size;
	}
	give_rows(aligner, count, are_equal);
	return true;
}

static void give_directly(Aligner *aligner, size_t stream, const Samples *samples)
{
	aligner->blocks[stream] = samples->data;
	if (!samples->run_count)
		give_rows(aligner, samples->count, false);
	for (size_t run = 0; run < samples->run_count; run++) {
		aligner->blocks[stream] = samples_of_run(samples, run);
		give_rows(aligner, samples_run_length(samples, run), true);
	}
}

static bool add(Aligner *aligner, size_t stream, const Samples *samples, GError **error)
{
	SampleQueue *queue = &aligner->queues[stream];

	if (aligner->stream_count == 1) {
		give_directly(aligner, stream, samples);
		return true;
	}

	bool was_empty = !queue->count, is_added = sample_queue_add(queue, samples, error);

	aligner->empty_streams -= was_empty && queue->count;
	while (is_added && !aligner->empty_streams)
		if (!give_block(aligner, error))
			return false;
	return is_added;
}

bool aligner_add_logic(Aligner *aligner, const Samples *samples, GError **error)
{
	return add(aligner, aligner->recording->analog->len, samples, error);
}

bool aligner_add_analog(Aligner *aligner, size_t channel, const Samples *values, GError **error)
{
	return add(aligner, channel, values, error);
}

bool aligner_drain(Aligner *aligner, GError **error)
{
	while (aligner->empty_streams < aligner->stream_count)
		if (!give_block(aligner, error))
			return false;
	return true;
}

uint64_t aligner_position(const Aligner *aligner)
{
	uint64_t most = 0;

	for (size_t i = 0; i < aligner->stream_count; i++)
		most = MAX(most, aligner->queues[i].count);
	return aligner->rows_given + most;
}
