/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The samples of a series of ZIP members, as stretches that are constant or not. */
#pragma once

#include "input/stages/pipeline.h"
#include "input/zip/unpacker.h"

typedef struct {
	uint8_t *samples; /* a single one, if the stretch is constant */
	uint64_t count;   /* 0 at the end, and at damage */
	bool is_constant;
	bool is_shared; /* so the samples must not be changed */
} Stretch;

typedef struct SampleStream SampleStream;

/* The bytes that a series of Members is stated to hold. */
uint64_t series_size(const GPtrArray *series);

/*
 * Starts at the window's first sample, and may end at its last. Members outside it are not
 * unpacked. A sample has `unit` bytes, and may lie in two members. The series outlives the
 * unpacker.
 */
SampleStream *sample_stream_new(Unpacker *unpacker, const GPtrArray *series, size_t unit,
                                Span window);
void sample_stream_free(void *data);

/* What comes next. It is valid until the stream's next call. */
Stretch sample_stream_peek(SampleStream *stream);

/* Passes over up to the whole of the stretch that was peeked at. */
void sample_stream_advance(SampleStream *stream, uint64_t count);

/* Returns how many samples it copied: fewer than `count` only at the end, and at damage. */
size_t sample_stream_read(SampleStream *stream, void *samples, size_t count);

/* Fails if damage has ended the stream. */
bool sample_stream_check(const SampleStream *stream, GError **error);
