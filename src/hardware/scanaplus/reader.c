/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "hardware/scanaplus/reader.h"

#include <stdatomic.h>

#include "hardware/scanaplus/byte-queue.h"
#include "hardware/scanaplus/lag-watch.h"

/* A link that can wait gets a short queue, so that little is left to deliver after a stop. */
enum { PATIENT_QUEUE_BYTES = 128 << 10, STOP_CHECK_US = 10000 };

struct Reader {
	Link *link;
	ReaderSettings settings;
	ByteQueue *queue;
	GThread *thread;
	int64_t start_time;

	atomic_bool stop_requested;
	_Atomic ReaderState state;
	_Atomic uint64_t bytes;
	_Atomic int64_t last_arrival, missing_us;

	/* The thread's own, until the state has left READER_RUNNING. */
	uint64_t samples;
	bool overflowed;
	LagWatch lag;
	GError *error;
};

static void wake_consumer(Reader *reader)
{
	g_source_set_ready_time(reader->settings.consumer, 0);
}

static size_t enqueue(Reader *reader, const uint8_t *bytes, size_t size)
{
	size_t done = byte_queue_push(reader->queue, bytes, size);

	wake_consumer(reader);
	while (done < size && !reader->link->is_live && !reader->stop_requested) {
		byte_queue_wait_for_room(reader->queue, STOP_CHECK_US);
		done += byte_queue_push(reader->queue, bytes + done, size - done);
		wake_consumer(reader);
	}
	return done;
}

static void receive(void *data, const uint8_t *bytes, size_t size)
{
	Reader *reader = data;

	/* Whatever follows a gap would be spliced onto the wrong time. */
	if (reader->overflowed)
		return;

	size_t queued = enqueue(reader, bytes, size);

	reader->overflowed = queued < size;
	reader->samples += stream_count_samples(reader->bytes, bytes, queued);
	reader->bytes += queued;
	reader->last_arrival = g_get_monotonic_time();
	if (reader->link->is_live && reader->samples && !reader->missing_us &&
	    !reader->overflowed && !reader->stop_requested)
		reader->missing_us =
			lag_watch_update(&reader->lag, reader->last_arrival, reader->samples);
}

static bool has_enough(const Reader *reader)
{
	/* A record that still lacks its second byte has been counted, but gives no samples. */
	uint64_t doubtful = reader->bytes % RECORD_BYTES ? RECORD_MAX_SAMPLES : 0;

	return reader->settings.enough_samples && reader->samples >= doubtful &&
	       reader->samples - doubtful >= reader->settings.enough_samples;
}

static bool wants_more(void *data)
{
	Reader *reader = data;

	return !reader->stop_requested && !reader->overflowed && !has_enough(reader);
}

static void *read_stream(void *data)
{
	Reader *reader = data;
	LinkReceiver receiver = { receive, wants_more, reader };

	if (!reader->link->stream(reader->link, &receiver, &reader->error))
		reader->state = READER_FAILED;
	else if (reader->stop_requested || has_enough(reader))
		reader->state = READER_STOPPED;
	else
		reader->state = reader->overflowed ? READER_QUEUE_FULL : READER_STREAM_ENDED;
	wake_consumer(reader);
	return NULL;
}

Reader *reader_start(Link *link, const ReaderSettings *settings)
{
	Reader *reader = g_new0(Reader, 1);

	reader->link = link;
	reader->settings = *settings;
	reader->queue =
		byte_queue_new(link->is_live ? settings->queue_bound
	                                     : MIN(settings->queue_bound, PATIENT_QUEUE_BYTES));
	reader->start_time = g_get_monotonic_time();
	reader->thread = g_thread_new("scanaplus", read_stream, reader);
	return reader;
}

void reader_join(Reader *reader)
{
	reader_stop(reader);
	if (reader->thread)
		g_thread_join(g_steal_pointer(&reader->thread));
}

void reader_free(Reader *reader)
{
	if (!reader)
		return;
	reader_join(reader);
	byte_queue_free(reader->queue);
	g_clear_error(&reader->error);
	g_free(reader);
}

void reader_stop(Reader *reader)
{
	reader->stop_requested = true;
}

size_t reader_take(Reader *reader, uint8_t *bytes, size_t room)
{
	return byte_queue_pop(reader->queue, bytes, room);
}

ReaderState reader_state(const Reader *reader)
{
	return reader->state;
}

const GError *reader_error(const Reader *reader)
{
	return reader->error;
}

ReaderFigures reader_figures(const Reader *reader)
{
	int64_t elapsed = MAX(1, reader->last_arrival - reader->start_time);

	return (ReaderFigures){ (double)reader->bytes * G_USEC_PER_SEC / (double)elapsed,
		                byte_queue_high_water(reader->queue), reader->missing_us };
}
