/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What PulseView is sent of a capture and does not give back when it saves: every frame but the
 * first, the trigger marks, the units and the start time.
 */
#pragma once

#include "bus/packets.h"
#include "runs/sample-tape.h"

/* The logic channels together, or an analog one. */
typedef struct {
	struct sr_channel *channel; /* NULL for the logic */
	AnalogMeaning meaning;
	uint64_t first_length; /* of its first frame, which PulseView saves itself */
	bool is_past_first_frame;
	SampleTape *later_frames;
} KeptStream;

typedef struct {
	uint64_t position; /* in samples, with the frames joined */
	uint64_t frame_start;
	uint16_t type; /* of its packet */
} KeptEvent;

typedef struct {
	GMutex lock; /* the capture and the saving have a thread each */
	GPtrArray *streams;
	GArray *events;
	uint64_t length; /* of the longest stream */
	CaptureClock clock;
	GError *error; /* why the later frames could not be kept */
} KeptCapture;

/* A datafeed callback, to go before PulseView's. */
void kept_capture_receive(const struct sr_dev_inst *device, const struct sr_datafeed_packet *packet,
                          void *unused);

/* A reference to the device's latest capture, or NULL. */
KeptCapture *kept_capture_of(const struct sr_dev_inst *device);
void kept_capture_unref(KeptCapture *capture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeptCapture, kept_capture_unref)

/* Lets go of the captures of the session's devices. */
void kept_captures_forget(struct sr_session *session);
