/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/aligner.h"

#include "base/spool.h"

enum { MEMORY_BYTES = 16 << 20, MIN_STREAM_MEMORY = 16 << 10, BLOCK_BYTES = 256 << 10 };

/* A stream is one analog channel, or, after those, all the logic ones. */
struct Aligner {
	const Recording *recording;
	RowsCallback *callback;
	void *data;
	size_t stream_count, empty_streams;
	Spool **spools;
	const void **blocks;
	uint8_t *buffer;
	uint64_t rows_given;
};

Aligner *aligner_new(const Recording *recording, RowsCallback *callback, void *data)
{
	size_t count = recording->analog->len + (recording->logic->len > 0);
	Aligner *aligner = g_new(Aligner, 1);

	*aligner = (Aligner){ recording,
		              callback,
		              data,
		              count,
		              count,
		              g_new(Spool *, count),
		              g_new0(const void *, count + 1),
		              NULL,
		              0 };
	for (size_t i = 0; i < count; i++)
		aligner->spools[i] = spool_new(MAX(MIN_STREAM_MEMORY, MEMORY_BYTES / count));
	return aligner;
}

void aligner_free(Aligner *aligner)
{
	if (!aligner)
		return;
	for (size_t i = 0; i < aligner->stream_count; i++)
		spool_free(aligner->spools[i]);
	g_free(aligner->spools);
	g_free(aligner->blocks);
	g_free(aligner->buffer);
	g_free(aligner);
}

static size_t sample_size(const Aligner *aligner, size_t stream)
{
	return stream < aligner->recording->analog->len ? sizeof(float)
	                                                : aligner->recording->unitsize;
}

static uint64_t waiting(const Aligner *aligner, size_t stream)
{
	return spool_size(aligner->spools[stream])
	               ? spool_size(aligner->spools[stream]) / sample_size(aligner, stream)
	               : 0;
}

static void give_rows(Aligner *aligner, size_t count)
{
	Rows rows = { count, aligner->blocks[aligner->recording->analog->len],
		      (const float *const *)aligner->blocks };

	aligner->callback(aligner->data, &rows);
	aligner->rows_given += count;
}

/* Gives one block of rows from the streams that are not empty. */
static bool give_block(Aligner *aligner, GError **error)
{
	size_t row_bytes =
		aligner->recording->analog->len * sizeof(float) + aligner->recording->unitsize;
	size_t count = MAX(1, BLOCK_BYTES / row_bytes), offset = 0;

	if (!aligner->buffer)
		aligner->buffer = g_malloc(count * row_bytes);
	for (size_t i = 0; i < aligner->stream_count; i++)
		count = waiting(aligner, i) ? MIN(count, waiting(aligner, i)) : count;
	for (size_t i = 0; i < aligner->stream_count; i++) {
		size_t size = waiting(aligner, i) ? count * sample_size(aligner, i) : 0;

		aligner->blocks[i] = size ? aligner->buffer + offset : NULL;
		if (!spool_read(aligner->spools[i], 0, aligner->buffer + offset, size, error))
			return false;
		spool_discard(aligner->spools[i], size);
		aligner->empty_streams += size && !waiting(aligner, i);
		offset += size;
	}
	give_rows(aligner, count);
	return true;
}

static bool add(Aligner *aligner, size_t stream, const void *samples, size_t count, GError **error)
{
	bool was_empty = !waiting(aligner, stream);

	if (aligner->stream_count == 1) {
		aligner->blocks[stream] = samples;
		give_rows(aligner, count);
		return true;
	}
	if (!spool_append(aligner->spools[stream], samples, count * sample_size(aligner, stream),
	                  error))
		return false;
	aligner->empty_streams -= was_empty;
	while (!aligner->empty_streams)
		if (!give_block(aligner, error))
			return false;
	return true;
}

bool aligner_add_logic(Aligner *aligner, const uint8_t *samples, size_t count, GError **error)
{
	return add(aligner, aligner->recording->analog->len, samples, count, error);
}

bool aligner_add_analog(Aligner *aligner, size_t channel, const float *values, size_t count,
                        GError **error)
{
	return add(aligner, channel, values, count, error);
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
		most = MAX(most, waiting(aligner, i));
	return aligner->rows_given + most;
}
