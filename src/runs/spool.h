/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A queue of bytes that waits in memory and, past a bound, in an unlinked temporary file. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Spool Spool;

Spool *spool_new(size_t memory_limit);
void spool_free(Spool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spool, spool_free)

uint64_t spool_size(const Spool *spool);

/* After a failure the spool holds what it held before. */
bool spool_append(Spool *spool, const void *data, size_t size, GError **error);

/* Copies bytes out and keeps them. `offset` counts from the oldest byte. */
bool spool_read(const Spool *spool, uint64_t offset, void *data, size_t size, GError **error);

/* Forgets the oldest bytes. */
void spool_discard(Spool *spool, uint64_t size);

/* Writes to an unlinked temporary file, which it first opens if `*fd` is -1. */
bool temporary_file_write(int *fd, const void *data, size_t size, uint64_t offset, GError **error);
