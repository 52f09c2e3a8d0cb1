/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Unpacks series of members ahead of their reader, on all cores, within a fixed share of memory. */
#pragma once

#include "input/zip/archive.h"
#include "input/zip/folded-bytes.h"

typedef struct Unpacker Unpacker;
typedef struct PieceQueue PieceQueue;

/* The memory is divided among `queue_count` queues. Freeing it frees them. */
Unpacker *unpacker_new(Archive *archive, size_t queue_count);
void unpacker_free(Unpacker *unpacker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unpacker, unpacker_free)

/*
 * For the content of `count` members, one after another, which is samples of `unit` bytes. Only the
 * first `wanted` bytes are sure to come. The members outlive the unpacker.
 */
PieceQueue *unpacker_add_queue(Unpacker *unpacker, const Member *const *members, size_t count,
                               size_t unit, uint64_t wanted);

/* The next piece, which is valid until the next call. NULL at the end, and at damage. */
const FoldedBytes *piece_queue_next(PieceQueue *queue, GError **error);
