/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The samples of one entry while they wait to be deflated. Long runs are kept as runs. */
#pragma once

#include "output/srzip/deflater.h"
#include "runs/samples.h"

typedef struct {
	GByteArray *stored;
	GArray *parts;      /* where in `stored` runs and plain samples take turns */
	size_t sample_size; /* 1 if they differ in size, as lines of text do */
	size_t size;        /* in bytes, as plain samples */
} Chunk;

void chunk_init(Chunk *chunk);
void chunk_clear(Chunk *chunk);

/* Empties it, and keeps its memory. */
void chunk_truncate(Chunk *chunk);

/* Adds `count` of the samples, from number `first` on. */
void chunk_add(Chunk *chunk, const Samples *samples, size_t first, size_t count);

const Deflated *chunk_deflate(const Chunk *chunk, Deflater *deflater);
