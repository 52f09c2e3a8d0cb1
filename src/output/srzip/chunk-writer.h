/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Adds streams of samples to an archive as numbered entries, on a thread of its own. */
#pragma once

#include "output/srzip/zip-file.h"
#include "runs/samples.h"

typedef struct ChunkWriter ChunkWriter;

/*
 * A stream's entries are called PREFIX-1, PREFIX-2 and so on. Takes over the NULL-ended
 * `prefixes`. The first `side_streams` are about the others: what is added to them is in the file
 * before any later samples are, and they have no entry while they are empty.
 */
ChunkWriter *chunk_writer_new(ZipFile *zip, GStrv prefixes, size_t side_streams);

/* Samples reach the file within a quarter of a second. A failure shows at a later call. */
bool chunk_writer_add(ChunkWriter *writer, size_t stream, const Samples *samples, GError **error);

/* Returns once all samples so far are in the file. */
bool chunk_writer_sync(ChunkWriter *writer, GError **error);

/*
 * Writes the rest, gives every stream at least one entry, and
 * frees the writer but not the archive.
 */
bool chunk_writer_finish(ChunkWriter *writer, GError **error);
