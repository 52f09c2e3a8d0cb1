/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The reader thread: it moves the stream from a link into a queue, and does nothing slow. */
#pragma once

#include "hardware/scanaplus/link.h"

typedef struct Reader Reader;

typedef struct {
	size_t queue_bound;
	uint64_t enough_samples; /* it stops by itself after these; 0: never */
	GSource *consumer;       /* made ready whenever there is news */
} ReaderSettings;

Reader *reader_start(Link *link, const ReaderSettings *settings);

/* Stops the thread and waits for it. The link is then free again. */
void reader_join(Reader *reader);
void reader_free(Reader *reader);

/* From any thread. What has been read stays in the queue. */
void reader_stop(Reader *reader);

/* Takes the next bytes that are known to follow no gap, and returns their number. */
size_t reader_take(Reader *reader, uint8_t *bytes, size_t room);

typedef enum {
	READER_RUNNING,
	READER_STOPPED,
	READER_STREAM_ENDED,
	READER_QUEUE_FULL,
	READER_FAILED,
} ReaderState;

/* Nothing more comes to be taken once this is not READER_RUNNING. */
ReaderState reader_state(const Reader *reader);

/* The cause of READER_FAILED: the link's error, or a gap. */
const GError *reader_error(const Reader *reader);

/* When sample 0 was taken, in microseconds since 1970. Known once samples have been taken. */
int64_t reader_time_of_first_sample(const Reader *reader);

typedef struct {
	double bytes_per_second;
	size_t queue_high_water;
} ReaderFigures;

ReaderFigures reader_figures(const Reader *reader);
