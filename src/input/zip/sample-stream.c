/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/zip/sample-stream.h"

#include <string.h>

#include "base/words.h"

struct SampleStream {
	PieceQueue *queue;
	size_t unit;
	uint64_t bytes_to_drop; /* that lie before the window */
	const FoldedBytes *piece;
	size_t at, next_fold;
	Stretch stretch;
	GError *damage;
	uint8_t joined[]; /* a sample that lies in several pieces */
};

static uint64_t sum_or_most(uint64_t a, uint64_t b)
{
	return a + MIN(b, UINT64_MAX - a);
}

static uint64_t product_or_most(uint64_t a, uint64_t b)
{
	return (uint64_t)MIN((Uint128)a * b, UINT64_MAX);
}

uint64_t series_size(const GPtrArray *series)
{
	uint64_t size = 0;

	for (guint i = 0; i < series->len; i++)
		size = sum_or_most(size, ((const Member *)series->pdata[i])->size);
	return size;
}

SampleStream *sample_stream_new(Unpacker *unpacker, const GPtrArray *series, size_t unit,
                                Span window)
{
	SampleStream *stream = g_malloc0(sizeof(SampleStream) + unit);
	const Member *const *members = (const Member *const *)series->pdata;
	uint64_t start = product_or_most(window.start, unit),
		 stop = product_or_most(window.stop, unit);
	size_t count = series->len;

	for (; count && members[0]->size <= start && !members[0]->is_cut; count--, members++) {
		start -= members[0]->size;
		stop -= members[0]->size;
	}
	stream->queue = unpacker_add_queue(unpacker, members, count, unit, stop);
	stream->unit = unit;
	stream->bytes_to_drop = start;
	return stream;
}

void sample_stream_free(void *data)
{
	SampleStream *stream = data;

	if (stream)
		g_clear_error(&stream->damage);
	g_free(stream);
}

static bool take_piece(SampleStream *stream)
{
	stream->piece = stream->damage ? NULL : piece_queue_next(stream->queue, &stream->damage);
	stream->at = stream->next_fold = 0;
	return stream->piece;
}

/* The rest of the piece is less than a sample. */
static Stretch join_pieces(SampleStream *stream, size_t size)
{
	for (size_t done = 0; done < size;) {
		const FoldedBytes *piece = stream->piece;
		size_t part = piece ? MIN(size - done, piece->size - stream->at) : 0;

		if (part)
			memcpy(stream->joined + done, piece->bytes + stream->at, part);
		else if (!take_piece(stream))
			return (Stretch){ 0 };
		stream->at += part;
		done += part;
	}
	return (Stretch){ .samples = stream->joined, .count = 1 };
}

static Stretch next_stretch(SampleStream *stream)
{
	while (!stream->piece || stream->at == stream->piece->size)
		if (!take_piece(stream))
			return (Stretch){ 0 };

	const FoldedBytes *piece = stream->piece;
	const Fold *fold = stream->next_fold < piece->folds->len
	                           ? &g_array_index(piece->folds, Fold, stream->next_fold)
	                           : NULL;
	Stretch stretch = { .samples = piece->bytes + stream->at, .is_shared = piece->is_shared };
	size_t unit = stream->unit;

	if (fold && fold->at <= stream->at) {
		stream->next_fold++;
		stretch.count = fold->count;
		stretch.is_constant = true;
		return stretch;
	}
	stretch.count = ((fold ? fold->at + unit - 1 : piece->size) - stream->at) / unit;
	stream->at += stretch.count * unit;
	return stretch.count ? stretch : join_pieces(stream, unit);
}

void sample_stream_advance(SampleStream *stream, uint64_t count)
{
	stream->stretch.count -= count;
	if (!stream->stretch.is_constant && count)
		stream->stretch.samples += count * stream->unit;
}

Stretch sample_stream_peek(SampleStream *stream)
{
	/* The first member may begin with the end of a sample. */
	if (stream->bytes_to_drop % stream->unit) {
		join_pieces(stream, stream->bytes_to_drop % stream->unit);
		stream->bytes_to_drop -= stream->bytes_to_drop % stream->unit;
	}
	while (!stream->stretch.count && (stream->stretch = next_stretch(stream)).count) {
		uint64_t dropped = MIN(stream->stretch.count, stream->bytes_to_drop / stream->unit);

		stream->bytes_to_drop -= dropped * stream->unit;
		sample_stream_advance(stream, dropped);
	}
	return stream->stretch;
}

static void fill(uint8_t *bytes, size_t size, const uint8_t *sample, size_t unit)
{
	memcpy(bytes, sample, unit);
	for (size_t done = unit; done < size; done *= 2)
		memcpy(bytes + done, bytes, MIN(done, size - done));
}

size_t sample_stream_read(SampleStream *stream, void *samples, size_t count)
{
	size_t done = 0, unit = stream->unit;

	for (Stretch stretch; done < count && (stretch = sample_stream_peek(stream)).count;) {
		size_t part = MIN(count - done, stretch.count);
		uint8_t *to = (uint8_t *)samples + done * unit;

		if (stretch.is_constant)
			fill(to, part * unit, stretch.samples, unit);
		else
			memcpy(to, stretch.samples, part * unit);
		sample_stream_advance(stream, part);
		done += part;
	}
	return done;
}

bool sample_stream_check(const SampleStream *stream, GError **error)
{
	if (stream->damage)
		g_propagate_error(error, g_error_copy(stream->damage));
	return !stream->damage;
}
