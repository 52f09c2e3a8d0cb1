/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/srzip/chunk.h"

#include "base/words.h"

enum {
	/* ISA-L finds patterns that repeat, so it makes smaller files of shorter runs. */
	MIN_MEAN_RUN_BYTES = 2048,
	/* Ending a part of plain samples costs as much time as deflating this many more. */
	MIN_RUN_PART_BYTES = 64 << 10,
};

typedef struct {
	size_t start;
	bool has_runs;
} Part;

void chunk_init(Chunk *chunk)
{
	*chunk = (Chunk){ g_byte_array_new(), g_array_new(FALSE, FALSE, sizeof(Part)), 0, 0 };
}

void chunk_clear(Chunk *chunk)
{
	g_byte_array_unref(chunk->stored);
	g_array_unref(chunk->parts);
}

void chunk_truncate(Chunk *chunk)
{
	g_byte_array_set_size(chunk->stored, 0);
	g_array_set_size(chunk->parts, 0);
	chunk->size = 0;
}

static const Part *last_part(const Chunk *chunk)
{
	return chunk->parts->len ? &g_array_index(chunk->parts, Part, chunk->parts->len - 1) : NULL;
}

static bool is_best_kept_as_runs(const Chunk *chunk, const Samples *samples)
{
	size_t bytes = samples->count * samples->size;
	bool follows_runs = last_part(chunk) && last_part(chunk)->has_runs;

	if (!samples->run_count || samples->size > RUN_DEFLATE_MAX_SAMPLE_BYTES)
		return false;
	if (follows_runs && bytes < MIN_RUN_PART_BYTES)
		return true;
	return bytes >= MIN_MEAN_RUN_BYTES * samples->run_count &&
	       (!last_part(chunk) || bytes >= MIN_RUN_PART_BYTES);
}

static uint8_t *append_room(Chunk *chunk, size_t size)
{
	guint start = chunk->stored->len;

	return g_byte_array_set_size(chunk->stored, start + (guint)size)->data + start;
}

static void add_runs(Chunk *chunk, const Samples *samples, size_t first, size_t end)
{
	for (size_t run = 0; first < end; run++) {
		if (samples->run_ends[run] <= first)
			continue;

		size_t length = MIN(end, samples->run_ends[run]) - first;
		uint8_t *room = append_room(chunk, MOST_PACKED_LENGTH_BYTES + samples->size);
		uint8_t *run_end = mempcpy(packed_run_begin(room, length),
		                           samples_of_run(samples, run), samples->size);

		g_byte_array_set_size(chunk->stored, (guint)(run_end - chunk->stored->data));
		first += length;
	}
}

static void add_plain(Chunk *chunk, const Samples *samples, size_t first, size_t count)
{
	size_t size = samples->size;
	uint8_t *room = append_room(chunk, count * size);

	if (samples->run_count == 1)
		repeat_bytes(memcpy(room, samples->data, size), size, count * size);
	else
		memcpy(room, (const uint8_t *)samples->data + first * size, count * size);
}

void chunk_add(Chunk *chunk, const Samples *samples, size_t first, size_t count)
{
	Part part = { chunk->stored->len, is_best_kept_as_runs(chunk, samples) };

	if (!last_part(chunk) || last_part(chunk)->has_runs != part.has_runs)
		g_array_append_val(chunk->parts, part);
	if (part.has_runs)
		add_runs(chunk, samples, first, first + count);
	else
		add_plain(chunk, samples, first, count);
	chunk->sample_size =
		!chunk->size || chunk->sample_size == samples->size ? samples->size : 1;
	chunk->size += count * samples->size;
}

const Deflated *chunk_deflate(const Chunk *chunk, Deflater *deflater)
{
	const Deflated *deflated = deflater_start(deflater);

	if (!chunk->size)
		deflater_add_samples(deflater, &(Samples){ .data = "", .size = 1 }, true);
	for (guint i = 0; i < chunk->parts->len; i++) {
		const Part *part = &g_array_index(chunk->parts, Part, i);
		bool is_last = part == last_part(chunk);
		const uint8_t *start = chunk->stored->data + part->start;
		size_t size = (is_last ? chunk->stored->len : part[1].start) - part->start;

		if (part->has_runs)
			deflater_add_runs(deflater,
			                  (PackedRuns){ start, start + size, chunk->sample_size },
			                  is_last);
		else
			deflater_add_samples(deflater,
			                     &(Samples){ .data = start,
			                                 .size = chunk->sample_size,
			                                 .count = size / chunk->sample_size },
			                     is_last);
	}
	return deflated;
}
