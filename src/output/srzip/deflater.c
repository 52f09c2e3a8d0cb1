/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/srzip/deflater.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

struct Deflater {
	Deflated result;
	struct isal_zstream stream;
	uint8_t level_buffer[ISAL_DEF_LVL1_DEFAULT];
};

Deflater *deflater_new(void)
{
	Deflater *deflater = g_new0(Deflater, 1);

	deflater->result.bytes = g_byte_array_new();
	return deflater;
}

void deflater_free(Deflater *deflater)
{
	if (!deflater)
		return;
	g_byte_array_unref(deflater->result.bytes);
	g_free(deflater);
}

const Deflated *deflater_start(Deflater *deflater)
{
	deflater->result = (Deflated){ g_byte_array_set_size(deflater->result.bytes, 0), 0, false };
	return &deflater->result;
}

void deflater_add_bytes(Deflater *deflater, const void *data, size_t size, bool is_last)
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
	result->crc = crc32_gzip_refl(result->crc, data, size);
}

void deflater_add_runs(Deflater *deflater, const RunRecords *runs, bool is_last)
{
	run_deflate(runs, is_last, deflater->result.bytes);
	deflater->result.crc = run_crc(runs, deflater->result.crc);
}
