/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Builds sigrok's datafeed packets, and hands them to an outlet. */
#pragma once

#include <libsigrok/libsigrok.h>
#include <stdbool.h>

#include "runs/packet-note.h"

typedef struct {
	enum sr_mq quantity;
	enum sr_unit unit;
	enum sr_mqflag flags;
	int digits; /* that mean something, after the point */
} AnalogMeaning;

typedef struct {
	struct sr_channel *channel;
	AnalogMeaning meaning;
} AnalogOutlet;

/* What kind of packets the receiver does best with. */
typedef struct {
	/*
	 * Notes give the ends of the runs, and a long run comes in huge packets, from memory that
	 * was filled before. That needs a receiver that changes no packet, and reads none whole.
	 */
	bool has_runs;
	bool wakes_decoders; /* so that each packet can cost two thread switches */
	bool takes_tail;     /* see PacketNote */
} PacketStyle;

/* Where packets go. The receiver may change a packet's samples in place. */
typedef struct {
	void (*deliver)(void *data, const struct sr_datafeed_packet *packet,
	                const PacketNote *note);
	void *data;
	const AnalogOutlet *analog; /* one for each analog channel; outlives the bus */
	/* May be NULL. Once it says yes, which is for good, the bus drops the rest of its runs. */
	bool (*is_cancelled)(void *data);
	PacketStyle style;
	const struct CaptureRequest *request; /* NULL for all samples, as they are */
} BusOutlet;

/* A packet with no payload. */
void packet_send_event(const BusOutlet *outlet, const PacketNote *note, uint16_t type);

void packet_send_header(const BusOutlet *outlet, const PacketNote *note);
void packet_send_samplerate(const BusOutlet *outlet, const PacketNote *note, uint64_t samplerate);
void packet_send_logic(const BusOutlet *outlet, const PacketNote *note, void *samples,
                       size_t unitsize, size_t count);

/* Sends nothing for a channel that is disabled. */
void packet_send_analog(const BusOutlet *outlet, const PacketNote *note, size_t channel,
                        float *values, size_t count);
