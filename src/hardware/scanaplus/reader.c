/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "hardware/scanaplus/reader.h"

#include <stdatomic.h>

#include "hardware/scanaplus/byte-queue.h"
#include "hardware/scanaplus/gap-watch.h"

/* A link that can wait gets a short queue, so that little is left to deliver after a stop. */
enum { PATIENT_QUEUE_BYTES = 128 << 10, STOP_CHECK_US = 10000 };

struct Reader {
	Link *link;
	ReaderSettings settings;
	ByteQueue *queue;
	GThread *thread;
	int64_t start_time;
	uint64_t bytes_taken;

	atomic_bool stop_requested, is_abandoned;
	_Atomic ReaderState state;
	_Atomic uint64_t bytes_queued, bytes_released;
	_Atomic int64_t last_arrival, time_of_first_sample;

	/* The thread's own, until the state has left READER_RUNNING. */
	int64_t real_start_time;
	StreamPlace received;
	/* Nothing more is queued, and the stream is read only to judge what has been. */
	bool is_closed;
	bool overflowed;
	GapWatch watch;
	GError *error;
};

static void wake_consumer(Reader *reader)
{
	g_source_set_ready_time(reader->settings.consumer, 0);
}

static void release_sound_bytes(Reader *reader)
{
	const GapWatch *watch = &reader->watch;

	/* Later lags include the drift of the clocks. */
	if (reader->bytes_released <= WARM_UP_BYTES)
		reader->time_of_first_sample =
			reader->real_start_time + MAX(0, (int64_t)watch->usual_lag);
	reader->bytes_released = reader->link->is_live
	                                 ? MIN(watch->sound.bytes, reader->bytes_queued)
	                                 : reader->bytes_queued;
	wake_consumer(reader);
}

static size_t enqueue(Reader *reader, const uint8_t *bytes, size_t size)
{
	for (size_t done = 0;; byte_queue_wait_for_room(reader->queue, STOP_CHECK_US)) {
		size_t count = byte_queue_push(reader->queue, bytes + done, size - done);

		done += count;
		reader->bytes_queued += count;
		if (reader->link->is_live)
			return done;
		release_sound_bytes(reader);
		if (done == size || reader->stop_requested)
			return done;
	}
}

static bool has_enough(const Reader *reader)
{
	/* A record that still lacks its second byte has been counted, but gives no samples. */
	uint64_t doubtful = reader->received.bytes % RECORD_BYTES ? RECORD_MAX_SAMPLES : 0;

	return reader->settings.enough_samples && reader->received.samples >= doubtful &&
	       reader->received.samples - doubtful >= reader->settings.enough_samples;
}

static void receive(void *data, const uint8_t *bytes, size_t size)
{
	Reader *reader = data;

	/* Whatever follows bytes that found no room would be spliced onto the wrong time. */
	if (!reader->is_closed) {
		reader->overflowed = enqueue(reader, bytes, size) < size;
		reader->last_arrival = g_get_monotonic_time();
	}
	reader->received.samples += stream_count_samples(reader->received.bytes, bytes, size);
	reader->received.bytes += size;
	reader->is_closed |= reader->overflowed || has_enough(reader);
}

static void caught_up(void *data, int64_t now, bool has_waited)
{
	Reader *reader = data;

	gap_watch_arrival(&reader->watch, reader->received, now, has_waited);
	release_sound_bytes(reader);
}

static void ran_dry(void *data, bool was_full)
{
	Reader *reader = data;

	gap_watch_ran_dry(&reader->watch, reader->received, was_full);
}

static bool holds_bytes_back(const Reader *reader)
{
	return reader->bytes_released < reader->bytes_queued;
}

static bool wants_more(void *data)
{
	Reader *reader = data;
	bool is_stopped = reader->stop_requested;

	if (reader->is_abandoned || gap_watch_has_found_gap(&reader->watch))
		return false;
	if (!holds_bytes_back(reader))
		return !is_stopped && !reader->is_closed;
	reader->is_closed |= is_stopped;
	return true;
}

static ReaderState final_state(Reader *reader)
{
	/* A gap comes before any failure of the link, and counts only if it costs bytes. */
	if (holds_bytes_back(reader)) {
		g_clear_error(&reader->error);
		gap_watch_check(&reader->watch, &reader->error);
	}
	if (reader->error)
		return READER_FAILED;
	if (reader->stop_requested)
		return READER_STOPPED;
	if (reader->overflowed)
		return READER_QUEUE_FULL;
	return has_enough(reader) ? READER_STOPPED : READER_STREAM_ENDED;
}

static void *read_stream(void *data)
{
	Reader *reader = data;
	LinkReceiver receiver = { receive, wants_more, caught_up, ran_dry, reader };

	reader->real_start_time = g_get_real_time();
	reader->link->stream(reader->link, &receiver, &reader->error);
	gap_watch_end(&reader->watch, reader->received);
	release_sound_bytes(reader);
	reader->state = final_state(reader);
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
	reader->is_abandoned = true;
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
	uint64_t released = reader->bytes_released - reader->bytes_taken;
	size_t size = byte_queue_pop(reader->queue, bytes, MIN(room, released));

	reader->bytes_taken += size;
	return size;
}

ReaderState reader_state(const Reader *reader)
{
	return reader->state;
}

const GError *reader_error(const Reader *reader)
{
	return reader->error;
}

int64_t reader_time_of_first_sample(const Reader *reader)
{
	return reader->time_of_first_sample;
}

ReaderFigures reader_figures(const Reader *reader)
{
	int64_t elapsed = MAX(1, reader->last_arrival - reader->start_time);

	return (ReaderFigures){ (double)reader->bytes_queued * G_USEC_PER_SEC / (double)elapsed,
		                byte_queue_high_water(reader->queue) };
}
