/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The bounded queue of compressed bytes between the reader thread and the poll callback. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct ByteQueue ByteQueue;

/* Memory is taken as the queue fills, and given back as it empties. */
ByteQueue *byte_queue_new(size_t bound);
void byte_queue_free(ByteQueue *queue);

/* Returns how many of the bytes there was room for. */
size_t byte_queue_push(ByteQueue *queue, const uint8_t *bytes, size_t size);
size_t byte_queue_pop(ByteQueue *queue, uint8_t *bytes, size_t room);

/* If it is full, waits until half of it is free, or for `timeout_us`. */
void byte_queue_wait_for_room(ByteQueue *queue, gint64 timeout_us);

size_t byte_queue_high_water(ByteQueue *queue);
