/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "hardware/scanaplus/byte-queue.h"

enum { BLOCK_BYTES = 64 << 10 };

typedef struct {
	size_t start, end;
	uint8_t bytes[BLOCK_BYTES];
} Block;

struct ByteQueue {
	GMutex lock;
	GCond has_room;
	GQueue blocks;
	size_t size, bound, high_water;
};

ByteQueue *byte_queue_new(size_t bound)
{
	ByteQueue *queue = g_new0(ByteQueue, 1);

	g_mutex_init(&queue->lock);
	g_cond_init(&queue->has_room);
	queue->bound = bound;
	return queue;
}

void byte_queue_free(ByteQueue *queue)
{
	if (!queue)
		return;
	g_queue_clear_full(&queue->blocks, g_free);
	g_cond_clear(&queue->has_room);
	g_mutex_clear(&queue->lock);
	g_free(queue);
}

static Block *block_with_room(ByteQueue *queue)
{
	Block *block = g_queue_peek_tail(&queue->blocks);

	if (!block || block->end == BLOCK_BYTES) {
		block = g_new(Block, 1);
		block->start = block->end = 0;
		g_queue_push_tail(&queue->blocks, block);
	}
	return block;
}

size_t byte_queue_push(ByteQueue *queue, const uint8_t *bytes, size_t size)
{
	g_mutex_lock(&queue->lock);
	size = MIN(size, queue->bound - queue->size);
	for (size_t done = 0; done < size;) {
		Block *block = block_with_room(queue);
		size_t count = MIN(size - done, BLOCK_BYTES - block->end);

		memcpy(block->bytes + block->end, bytes + done, count);
		block->end += count;
		done += count;
	}
	queue->size += size;
	queue->high_water = MAX(queue->high_water, queue->size);
	g_mutex_unlock(&queue->lock);
	return size;
}

size_t byte_queue_pop(ByteQueue *queue, uint8_t *bytes, size_t room)
{
	size_t count = 0;

	g_mutex_lock(&queue->lock);
	Block *block = g_queue_peek_head(&queue->blocks);

	if (block) {
		count = MIN(room, block->end - block->start);
		memcpy(bytes, block->bytes + block->start, count);
		block->start += count;
		if (block->start == BLOCK_BYTES)
			g_free(g_queue_pop_head(&queue->blocks));
		queue->size -= count;
		/* Waking the other thread for each slice would cost two switches each time. */
		if (queue->size <= queue->bound / 2)
			g_cond_signal(&queue->has_room);
	}
	g_mutex_unlock(&queue->lock);
	return count;
}

void byte_queue_wait_for_room(ByteQueue *queue, gint64 timeout_us)
{
	g_mutex_lock(&queue->lock);
	if (queue->size == queue->bound)
		g_cond_wait_until(&queue->has_room, &queue->lock,
		                  g_get_monotonic_time() + timeout_us);
	g_mutex_unlock(&queue->lock);
}

size_t byte_queue_high_water(ByteQueue *queue)
{
	g_mutex_lock(&queue->lock);
	size_t high_water = queue->high_water;

	g_mutex_unlock(&queue->lock);
	return high_water;
}
