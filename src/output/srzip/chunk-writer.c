/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/srzip/chunk-writer.h"

#include <inttypes.h>

#include "output/srzip/chunk.h"

enum { BATCH_BYTES = 4 << 20, MAX_DELAY_US = 250000 };

typedef struct {
	Chunk *streams;
	size_t bytes;
} Batch;

/* The client fills one batch while the thread compresses the other. */
struct ChunkWriter {
	ZipFile *zip;
	GStrv prefixes;
	size_t stream_count, side_streams;
	uint64_t *chunk_counts;
	GThread *thread;
	Deflater *deflater;
	Batch writing;

	GMutex lock; /* for all below */
	GCond changed;
	Batch filling;
	gint64 due; /* when the filling batch is to be written, full or not */
	bool is_busy, is_finishing;
	GError *error;
};

static bool write_chunk(ChunkWriter *writer, size_t stream, const Chunk *chunk, GError **error)
{
	g_autofree char *name = g_strdup_printf("%s-%" PRIu64, writer->prefixes[stream],
	                                        ++writer->chunk_counts[stream]);

	return zip_file_add_deflated(writer->zip, name, chunk_deflate(chunk, writer->deflater),
	                             chunk->size, error);
}

static GError *write_batch(ChunkWriter *writer)
{
	GError *error = NULL;

	for (size_t i = 0; i < writer->stream_count; i++) {
		Chunk *chunk = &writer->writing.streams[i];

		if (chunk->size && !error)
			write_chunk(writer, i, chunk, &error);
		/* Streams may take turns to be large, so only a lone one keeps its memory. */
		if (writer->stream_count > writer->side_streams + 1)
			g_free(g_byte_array_steal(chunk->stored, NULL));
		chunk_truncate(chunk);
	}
	writer->writing.bytes = 0;
	return error;
}

/* Returns whether there is a batch to write; otherwise the writer is finishing. */
static bool wait_for_batch(ChunkWriter *writer)
{
	while (!writer->filling.bytes && !writer->is_finishing)
		g_cond_wait(&writer->changed, &writer->lock);
	while (!writer->is_finishing && writer->due &&
	       g_cond_wait_until(&writer->changed, &writer->lock, writer->due))
		;
	return writer->filling.bytes;
}

static void *write_batches(void *data)
{
	ChunkWriter *writer = data;

	g_mutex_lock(&writer->lock);
	while (!writer->error && wait_for_batch(writer)) {
		Batch full = writer->filling;

		writer->filling = writer->writing;
		writer->writing = full;
		writer->is_busy = true;
		g_cond_broadcast(&writer->changed);
		g_mutex_unlock(&writer->lock);

		GError *error = write_batch(writer);

		g_mutex_lock(&writer->lock);
		writer->error = error;
		writer->is_busy = false;
		g_cond_broadcast(&writer->changed);
	}
	g_mutex_unlock(&writer->lock);
	return NULL;
}

ChunkWriter *chunk_writer_new(ZipFile *zip, GStrv prefixes, size_t side_streams)
{
	ChunkWriter *writer = g_new0(ChunkWriter, 1);
	size_t count = g_strv_length(prefixes);

	writer->zip = zip;
	writer->deflater = deflater_new();
	writer->prefixes = prefixes;
	writer->stream_count = count;
	writer->side_streams = side_streams;
	writer->chunk_counts = g_new0(uint64_t, count);
	writer->filling.streams = g_new(Chunk, count);
	writer->writing.streams = g_new(Chunk, count);
	for (size_t i = 0; i < count; i++) {
		chunk_init(&writer->filling.streams[i]);
		chunk_init(&writer->writing.streams[i]);
	}
	g_mutex_init(&writer->lock);
	g_cond_init(&writer->changed);
	writer->thread = g_thread_new("srzip", write_batches, writer);
	return writer;
}

/* With the lock held. */
static void hand_over(ChunkWriter *writer)
{
	writer->due = 0;
	g_cond_broadcast(&writer->changed);
	while (writer->filling.bytes && !writer->error)
		g_cond_wait(&writer->changed, &writer->lock);
}

static bool unlock_and_report(ChunkWriter *writer, GError **error)
{
	bool is_fine = !writer->error;

	if (!is_fine)
		g_propagate_error(error, g_error_copy(writer->error));
	g_mutex_unlock(&writer->lock);
	return is_fine;
}

bool chunk_writer_add(ChunkWriter *writer, size_t stream, const Samples *samples, GError **error)
{
	g_mutex_lock(&writer->lock);
	for (size_t done = 0; done < samples->count && !writer->error;) {
		size_t count = MIN(samples->count - done,
		                   (BATCH_BYTES - writer->filling.bytes) / samples->size);

		if (!count) {
			hand_over(writer);
			continue;
		}
		if (!writer->filling.bytes) {
			writer->due = g_get_monotonic_time() + MAX_DELAY_US;
			g_cond_broadcast(&writer->changed);
		}
		chunk_add(&writer->filling.streams[stream], samples, done, count);
		writer->filling.bytes += count * samples->size;
		done += count;
	}
	return unlock_and_report(writer, error);
}

bool chunk_writer_sync(ChunkWriter *writer, GError **error)
{
	g_mutex_lock(&writer->lock);
	hand_over(writer);
	while (writer->is_busy)
		g_cond_wait(&writer->changed, &writer->lock);
	return unlock_and_report(writer, error);
}

bool chunk_writer_finish(ChunkWriter *writer, GError **error)
{
	g_mutex_lock(&writer->lock);
	writer->is_finishing = true;
	g_cond_broadcast(&writer->changed);
	g_mutex_unlock(&writer->lock);
	g_thread_join(writer->thread);

	GError *failure = writer->error;

	for (size_t i = 0; i < writer->stream_count; i++) {
		/* libsigrok stops reading at a channel that has no entry. */
		if (i >= writer->side_streams && !writer->chunk_counts[i] && !failure)
			write_chunk(writer, i, &writer->filling.streams[i], &failure);
		chunk_clear(&writer->filling.streams[i]);
		chunk_clear(&writer->writing.streams[i]);
	}
	g_free(writer->filling.streams);
	g_free(writer->writing.streams);
	g_free(writer->chunk_counts);
	deflater_free(writer->deflater);
	g_strfreev(writer->prefixes);
	g_cond_clear(&writer->changed);
	g_mutex_clear(&writer->lock);
	g_free(writer);
	if (failure)
		g_propagate_error(error, failure);
	return !failure;
}
