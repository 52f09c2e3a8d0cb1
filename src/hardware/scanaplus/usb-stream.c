/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "hardware/scanaplus/usb-stream.h"

#include <time.h>

#include "base/error.h"

enum {
	ENDPOINT_IN = 0x81,
	PACKET_BYTES = 512,
	FULL_SPEED_PACKET_BYTES = 64,
	STATUS_BYTES = 2, /* at the start of every packet */
	/* Together 0.2 s at the link's limit. Two units fit in the 16 MiB that usbfs allows. */
	TRANSFER_BYTES = 64 << 10,
	TRANSFER_COUNT = 120,
	MIN_TRANSFER_COUNT = 8,
	EVENT_WAIT_US = 20000,
	SILENCE_US = G_USEC_PER_SEC,
};

typedef enum { SLOT_IDLE, SLOT_IN_FLIGHT, SLOT_DONE } SlotState;

typedef struct {
	struct libusb_transfer *transfer;
	SlotState state;
	/* The transfer before it was still waiting after this one had been submitted. */
	bool is_joined;
} Slot;

/* The slots form a ring in the order of submission, which is the order of the stream. */
typedef struct {
	libusb_context *context;
	const LinkReceiver *receiver;
	Slot slots[TRANSFER_COUNT];
	size_t slot_count, oldest;
	bool last_was_full;
	int64_t start_time, last_data;
	bool has_gap; /* a transfer ended badly, so later ones must not be joined on */
	GError *error;
} Stream;

/* Not the usual monotonic clock, whose rate a time daemon changes by more than a crystal's error.
 */
static int64_t crystal_time(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC_RAW, &now);
	return now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000;
}

static void note_fault(Stream *stream, int code)
{
	if (stream->error)
		return;
	if (code == LIBUSB_ERROR_NO_DEVICE)
		fail(&stream->error, ERROR_IO, "the ScanaPLUS was unplugged; check its cable");
	else if (code == LIBUSB_ERROR_TIMEOUT)
		fail(&stream->error, ERROR_IO,
		     "the ScanaPLUS has been silent for a second; unplug it and plug it in again");
	else
		fail(&stream->error, ERROR_IO, "USB failed (%s); try another cable or port",
		     libusb_strerror(code));
}

static int fault_of(enum libusb_transfer_status status)
{
	switch (status) {
	case LIBUSB_TRANSFER_NO_DEVICE:
		return LIBUSB_ERROR_NO_DEVICE;
	case LIBUSB_TRANSFER_STALL:
		return LIBUSB_ERROR_PIPE;
	case LIBUSB_TRANSFER_OVERFLOW:
		return LIBUSB_ERROR_OVERFLOW;
	default:
		return LIBUSB_ERROR_IO;
	}
}

static void LIBUSB_CALL on_transfer_done(struct libusb_transfer *transfer)
{
	((Slot *)transfer->user_data)->state = SLOT_DONE;
}

static int submit(Slot *slot)
{
	int status = libusb_submit_transfer(slot->transfer);

	slot->state = status ? SLOT_IDLE : SLOT_IN_FLIGHT;
	slot->is_joined = false;
	return status;
}

static size_t strip_status(uint8_t *buffer, size_t size)
{
	size_t kept = 0;

	for (size_t at = 0; at + STATUS_BYTES < size; at += PACKET_BYTES) {
		size_t count = MIN(PACKET_BYTES, size - at) - STATUS_BYTES;

		memmove(buffer + kept, buffer + at + STATUS_BYTES, count);
		kept += count;
	}
	return kept;
}

/* A transfer that was cancelled or failed may still hold data. */
static void deliver(Stream *stream, Slot *slot)
{
	const LinkReceiver *receiver = stream->receiver;
	struct libusb_transfer *transfer = slot->transfer;
	size_t size = strip_status(transfer->buffer, (size_t)transfer->actual_length);

	slot->state = SLOT_IDLE;
	if (!slot->is_joined && !stream->has_gap)
		receiver->ran_dry(receiver->data, stream->last_was_full);
	if (size && !stream->has_gap) {
		receiver->receive(receiver->data, transfer->buffer, size);
		stream->last_data = crystal_time();
	}
	stream->last_was_full = transfer->actual_length == TRANSFER_BYTES;
	if (transfer->status == LIBUSB_TRANSFER_COMPLETED)
		return;
	stream->has_gap = true;
	if (transfer->status != LIBUSB_TRANSFER_CANCELLED)
		note_fault(stream, fault_of(transfer->status));
}

static Slot *nth_oldest(Stream *stream, size_t n)
{
	return &stream->slots[(stream->oldest + n) % stream->slot_count];
}

static size_t count_slots(const Stream *stream, SlotState state)
{
	size_t count = 0;

	for (size_t i = 0; i < stream->slot_count; i++)
		count += stream->slots[i].state == state;
	return count;
}

/* Returns whether there may be more events: one call of libusb takes only so many. */
static bool handle_events(Stream *stream, int wait_us)
{
	struct timeval timeout = { .tv_usec = wait_us };
	size_t done = count_slots(stream, SLOT_DONE);
	int status = libusb_handle_events_timeout_completed(stream->context, &timeout, NULL);

	if (status && status != LIBUSB_ERROR_INTERRUPTED)
		note_fault(stream, status);
	return status == LIBUSB_ERROR_INTERRUPTED || count_slots(stream, SLOT_DONE) > done;
}

/* After this, a transfer that is in flight is truly waiting for the device. */
static void collect_transfers(Stream *stream, int wait_us)
{
	while (handle_events(stream, wait_us))
		wait_us = 0;
	for (size_t n = 1; n < stream->slot_count; n++)
		nth_oldest(stream, n)->is_joined |=
			nth_oldest(stream, n - 1)->state == SLOT_IN_FLIGHT;
}

static void fill_ring(Stream *stream, libusb_device_handle *handle)
{
	while (stream->slot_count < TRANSFER_COUNT) {
		Slot *slot = &stream->slots[stream->slot_count];

		slot->transfer = libusb_alloc_transfer(0);
		libusb_fill_bulk_transfer(slot->transfer, handle, ENDPOINT_IN,
		                          g_malloc0(TRANSFER_BYTES), TRANSFER_BYTES,
		                          on_transfer_done, slot, 0);
		int status = submit(slot);

		if (status == LIBUSB_ERROR_NO_MEM && stream->slot_count >= MIN_TRANSFER_COUNT)
			return;
		if (status) {
			note_fault(stream, status);
			return;
		}
		slot->is_joined = !stream->slot_count++;
		collect_transfers(stream, 0);
	}
}

/* Returns whether any transfer was done. */
static bool deliver_transfers(Stream *stream, bool submits_again)
{
	int64_t now = crystal_time() - stream->start_time;
	bool has_waited = count_slots(stream, SLOT_IN_FLIGHT);
	size_t count = 0;

	for (; count < stream->slot_count && nth_oldest(stream, 0)->state == SLOT_DONE; count++) {
		Slot *slot = nth_oldest(stream, 0);

		stream->oldest = (stream->oldest + 1) % stream->slot_count;
		deliver(stream, slot);

		int status = submits_again && !stream->error ? submit(slot) : 0;

		if (status)
			note_fault(stream, status);
	}
	if (count)
		stream->receiver->caught_up(stream->receiver->data, now, has_waited);
	return count;
}

static bool goes_on(const Stream *stream)
{
	return !stream->error && stream->receiver->wants_more(stream->receiver->data);
}

static void read_until_end(Stream *stream)
{
	/* Right after a submission there is no wait, so that the transfer is soon seen joined. */
	for (bool has_submitted = false; goes_on(stream);) {
		/* Taken before the wait, so that a pause of this process is no silence. */
		int64_t now = crystal_time();

		collect_transfers(stream, has_submitted ? 0 : EVENT_WAIT_US);
		has_submitted = deliver_transfers(stream, true);
		if (now - stream->last_data > SILENCE_US && goes_on(stream))
			note_fault(stream, LIBUSB_ERROR_TIMEOUT);
	}
}

static void drain_ring(Stream *stream)
{
	/* Newest first, so that no data can go to a later transfer past a cancelled one. */
	for (size_t n = stream->slot_count; n--;)
		if (nth_oldest(stream, n)->state == SLOT_IN_FLIGHT)
			libusb_cancel_transfer(nth_oldest(stream, n)->transfer);
	while (count_slots(stream, SLOT_IN_FLIGHT))
		handle_events(stream, EVENT_WAIT_US);
	deliver_transfers(stream, false);
}

bool usb_stream_is_possible(libusb_device *device)
{
	return libusb_get_device_speed(device) != LIBUSB_SPEED_FULL &&
	       libusb_get_max_packet_size(device, ENDPOINT_IN) != FULL_SPEED_PACKET_BYTES;
}

bool usb_stream(libusb_context *context, libusb_device_handle *handle, const LinkReceiver *receiver,
                GError **error)
{
	Stream stream = { .context = context, .receiver = receiver, .start_time = crystal_time() };

	fill_ring(&stream, handle);
	stream.last_data = crystal_time();
	read_until_end(&stream);
	drain_ring(&stream);
	for (size_t i = 0; i < TRANSFER_COUNT && stream.slots[i].transfer; i++) {
		g_free(stream.slots[i].transfer->buffer);
		libusb_free_transfer(stream.slots[i].transfer);
	}
	if (stream.error)
		g_propagate_error(error, stream.error);
	return !stream.error;
}
