/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/source/prefetch.h"

#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 20, BLOCK_COUNT = 3 };

typedef struct {
	ssize_t size; /* 0 or less: the last */
	char bytes[BLOCK_BYTES];
} Block;

typedef struct {
	int fd;
	off_t offset;
	GAsyncQueue *empty, *full;
	atomic_bool is_cancelled;
} Prefetch;

static void *read_blocks(void *data)
{
	Prefetch *prefetch = data;

	for (ssize_t size = 1; size > 0;) {
		Block *block = g_async_queue_pop(prefetch->empty);

		size = prefetch->is_cancelled
		               ? 0
		               : TEMP_FAILURE_RETRY(pread(prefetch->fd, block->bytes, BLOCK_BYTES,
		                                          prefetch->offset));
		prefetch->offset += size;
		block->size = size;
		g_async_queue_push(prefetch->full, block);
	}
	return NULL;
}

bool prefetch_file(int fd, uint64_t *offset, ByteSink sink, GError **error)
{
	g_autofree Block *blocks = g_new(Block, BLOCK_COUNT);
	g_autoptr(GAsyncQueue) empty = g_async_queue_new();
	g_autoptr(GAsyncQueue) full = g_async_queue_new();
	Prefetch prefetch = { fd, (off_t)*offset, empty, full, false };

	for (size_t i = 0; i < BLOCK_COUNT; i++)
		g_async_queue_push(empty, &blocks[i]);

	GThread *thread = g_thread_new("prefetch", read_blocks, &prefetch);

	for (Block *block; (block = g_async_queue_pop(full))->size > 0;
	     g_async_queue_push(empty, block)) {
		if (prefetch.is_cancelled)
			continue;
		*offset += (uint64_t)block->size;
		prefetch.is_cancelled =
			!sink.take(sink.data, block->bytes, (size_t)block->size, error);
	}
	g_thread_join(thread);
	return !prefetch.is_cancelled;
}
