/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/source/gunzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include "base/error.h"

enum { GZIP_FIRST_BYTE = 0x1f, GZIP_WRAPPER = 16, OUTPUT_BYTES = 256 << 10 };

struct Gunzip {
	ByteSink next;
	enum { NOTHING_SEEN, PLAIN, INSIDE_MEMBER, BETWEEN_MEMBERS } state;
	z_stream stream;
	char *output;
};

Gunzip *gunzip_new(ByteSink next)
{
	Gunzip *gunzip = g_new0(Gunzip, 1);

	gunzip->next = next;
	return gunzip;
}

void gunzip_free(Gunzip *gunzip)
{
	if (!gunzip)
		return;
	if (gunzip->output)
		inflateEnd(&gunzip->stream);
	g_free(gunzip->output);
	g_free(gunzip);
}

static bool inflate_once(Gunzip *gunzip, GError **error)
{
	z_stream *stream = &gunzip->stream;

	if (gunzip->state == BETWEEN_MEMBERS) {
		/* Tapes and some archivers pad with zeros. */
		for (; stream->avail_in && !*stream->next_in; stream->avail_in--)
			stream->next_in++;
		if (!stream->avail_in)
			return true;
		inflateReset(stream);
	}
	stream->next_out = (Bytef *)gunzip->output;
	stream->avail_out = OUTPUT_BYTES;

	int status = inflate(stream, Z_NO_FLUSH);

	gunzip->state = status == Z_STREAM_END ? BETWEEN_MEMBERS : INSIDE_MEMBER;
	if (!gunzip->next.take(gunzip->next.data, gunzip->output, OUTPUT_BYTES - stream->avail_out,
	                       error))
		return false;
	if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
		return fail(error, ERROR_DATA, "the gzip data is damaged (%s)",
		            stream->msg ? stream->msg : zError(status));
	return true;
}

bool gunzip_take(Gunzip *gunzip, const char *bytes, size_t size, GError **error)
{
	z_stream *stream = &gunzip->stream;

	if (!size)
		return true;
	/* No text starts with this control character, so one byte is enough to tell. */
	if (gunzip->state == NOTHING_SEEN && *bytes == GZIP_FIRST_BYTE) {
		if (inflateInit2(stream, GZIP_WRAPPER + MAX_WBITS) != Z_OK)
			return fail(error, ERROR_IO, "cannot start zlib");
		gunzip->output = g_malloc(OUTPUT_BYTES);
	}
	if (!gunzip->output) {
		gunzip->state = PLAIN;
		return gunzip->next.take(gunzip->next.data, bytes, size, error);
	}
	stream->next_in = (const Bytef *)bytes;
	stream->avail_in = (uInt)size;
	do {
		if (!inflate_once(gunzip, error))
			return false;
	} while (stream->avail_in || (!stream->avail_out && gunzip->state == INSIDE_MEMBER));
	return true;
}

bool gunzip_end(Gunzip *gunzip, GError **error)
{
	return gunzip->state != INSIDE_MEMBER ||
	       fail(error, ERROR_DATA, "the gzip data is cut short");
}
