/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "hardware/scanaplus/usb-stream.h"

#include "base/error.h"

enum {
	ENDPOINT_IN = 0x81,
	PACKET_BYTES = 512,
	FULL_SPEED_PACKET_BYTES = 64,
	STATUS_BYTES = 2, /* at the start of every packet */
	/* Together 0.1 s at the link's limit, and a fifth of what usbfs allows all programs. */
	TRANSFER_BYTES = 64 << 10,
	TRANSFER_COUNT = 56,
	MIN_TRANSFER_COUNT = 8,
	EVENT_WAIT_US = 20000,
	SILENCE_US = G_USEC_PER_SEC,
};

typedef struct {
	struct libusb_transfer *transfer;
	enum { SLOT_IDLE, SLOT_IN_FLIGHT, SLOT_DONE } state;
} Slot;

/* The slots form a ring in the order of submission, which is the order of the stream. */
typedef struct {
	libusb_context *context;
	const LinkReceiver *receiver;
	Slot slots[TRANSFER_COUNT];
	size_t slot_count, oldest;
	int64_t last_data;
	bool has_gap; /* a transfer ended badly, so later ones must not be joined on */
	GError *error;
} Stream;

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
	return status;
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
		stream->slot_count++;
	}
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
	struct libusb_transfer *transfer = slot->transfer;
	size_t size = strip_status(transfer->buffer, (size_t)transfer->actual_length);

	slot->state = SLOT_IDLE;
	if (size && !stream->has_gap) {
		stream->receiver->receive(stream->receiver->data, transfer->buffer, size);
		stream->last_data = g_get_monotonic_time();
	}
	if (transfer->status == LIBUSB_TRANSFER_COMPLETED)
		return;
	stream->has_gap = true;
	if (transfer->status != LIBUSB_TRANSFER_CANCELLED)
		note_fault(stream, fault_of(transfer->status));
}

static void wait_for_events(Stream *stream)
{
	struct timeval timeout = { .tv_usec = EVENT_WAIT_US };
	int status = libusb_handle_events_timeout_completed(stream->context, &timeout, NULL);

	if (status && status != LIBUSB_ERROR_INTERRUPTED)
		note_fault(stream, status);
}

static bool goes_on(const Stream *stream)
{
	return !stream->error && stream->receiver->wants_more(stream->receiver->data);
}

static void read_until_end(Stream *stream)
{
	while (goes_on(stream)) {
		/*
		 * Taken before the wait, so that a pause of this
		 * process is not taken for silence.
		 */
		int64_t now = g_get_monotonic_time();

		wait_for_events(stream);
		while (stream->slots[stream->oldest].state == SLOT_DONE && goes_on(stream)) {
			Slot *slot = &stream->slots[stream->oldest];

			stream->oldest = (stream->oldest + 1) % stream->slot_count;
			deliver(stream, slot);
			int status = goes_on(stream) ? submit(slot) : 0;

			if (status)
				note_fault(stream, status);
		}
		if (now - stream->last_data > SILENCE_US && goes_on(stream))
			note_fault(stream, LIBUSB_ERROR_TIMEOUT);
	}
}

static Slot *nth_oldest(Stream *stream, size_t n)
{
	return &stream->slots[(stream->oldest + n) % stream->slot_count];
}

static void drain_ring(Stream *stream)
{
	/* Newest first, so that no data can go to a later transfer past a cancelled one. */
	for (size_t n = stream->slot_count; n--;)
		if (nth_oldest(stream, n)->state == SLOT_IN_FLIGHT)
			libusb_cancel_transfer(nth_oldest(stream, n)->transfer);
	for (size_t n = 0; n < stream->slot_count; n++) {
		Slot *slot = nth_oldest(stream, n);

		while (slot->state == SLOT_IN_FLIGHT)
			wait_for_events(stream);
		if (slot->state == SLOT_DONE)
			deliver(stream, slot);
	}
}

bool usb_stream_is_possible(libusb_device *device)
{
	return libusb_get_device_speed(device) != LIBUSB_SPEED_FULL &&
	       libusb_get_max_packet_size(device, ENDPOINT_IN) != FULL_SPEED_PACKET_BYTES;
}

bool usb_stream(libusb_context *context, libusb_device_handle *handle, const LinkReceiver *receiver,
                GError **error)
{
	Stream stream = { .context = context, .receiver = receiver };

	fill_ring(&stream, handle);
	stream.last_data = g_get_monotonic_time();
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
