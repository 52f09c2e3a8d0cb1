/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/srzip/deflater.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include "output/srzip/short-run-deflate.h"

/* Both ways are tried on this much, which costs a hundredth of a whole chunk. */
enum { TRIAL_BYTES = 32 << 10, LEAST_BYTES_FOR_TRIAL = 4 * TRIAL_BYTES };

/* ISA-L is slow only where it finds short matches, and so makes more than this share. */
enum { SLOW_SHARE = 16 };

struct Deflater {
	Deflated result;
	ShortRunCoder *short_runs;
	struct isal_zstream stream;
	uint8_t level_buffer[ISAL_DEF_LVL1_DEFAULT];
};

Deflater *deflater_new(void)
{
	Deflater *deflater = g_new0(Deflater, 1);

	deflater->result.bytes = g_byte_array_new();
	deflater->short_runs = short_run_coder_new();
	return deflater;
}

void deflater_free(Deflater *deflater)
{
	if (!deflater)
		return;
	g_byte_array_unref(deflater->result.bytes);
	short_run_coder_free(deflater->short_runs);
	g_free(deflater);
}

const Deflated *deflater_start(Deflater *deflater)
{
	deflater->result = (Deflated){ g_byte_array_set_size(deflater->result.bytes, 0), 0, false };
	return &deflater->result;
}

static void deflate_by_search(Deflater *deflater, const void *data, size_t size, bool is_last)
{
	Deflated *result = &deflater->result;
	struct isal_zstream *stream = &deflater->stream;
	/* Data that does not shrink is stored, with five bytes for each 64 KiB. */
	guint start = result->bytes->len, room = (guint)(size + size / 1024 + 1024);

	g_byte_array_set_size(result->bytes, start + room);
	isal_deflate_stateless_init(stream);
	stream->level = 1;
	stream->level_buf = deflater->level_buffer;
	stream->level_buf_size = sizeof(deflater->level_buffer);
	stream->end_of_stream = is_last;
	stream->flush = is_last ? NO_FLUSH : FULL_FLUSH;
	stream->next_in = (uint8_t *)data;
	stream->avail_in = (uint32_t)size;
	stream->next_out = result->bytes->data + start;
	stream->avail_out = room;
	result->has_failed |= isal_deflate_stateless(stream) != COMP_OK;
	g_byte_array_set_size(result->bytes, start + stream->total_out);
}

/* If so, the coder of short runs has learnt its code. */
static bool has_short_unruly_runs(Deflater *deflater, const Samples *samples)
{
	size_t size = samples->size;

	if (size > SHORT_RUN_MAX_SAMPLE_BYTES || samples->count * size < LEAST_BYTES_FOR_TRIAL)
		return false;

	Samples trial = { .data = (const uint8_t *)samples->data + samples->count / 2 * size,
		          .size = size,
		          .count = TRIAL_BYTES / size };
	guint start = deflater->result.bytes->len;

	deflate_by_search(deflater, trial.data, TRIAL_BYTES, true);

	size_t searched = deflater->result.bytes->len - start;

	g_byte_array_set_size(deflater->result.bytes, start);
	return searched > TRIAL_BYTES / SLOW_SHARE &&
	       short_run_coder_learn(deflater->short_runs, &trial) <= searched;
}

void deflater_add_samples(Deflater *deflater, const Samples *samples, bool is_last)
{
	Deflated *result = &deflater->result;
	size_t size = samples->count * samples->size;

	if (has_short_unruly_runs(deflater, samples))
		short_run_deflate(deflater->short_runs, samples, is_last, result->bytes);
	else
		deflate_by_search(deflater, samples->data, size, is_last);
	result->crc = crc32_gzip_refl(result->crc, samples->data, size);
}

void deflater_add_runs(Deflater *deflater, PackedRuns runs, bool is_last)
{
	run_deflate(runs, is_last, deflater->result.bytes);
	deflater->result.crc = run_crc(runs, deflater->result.crc);
}
