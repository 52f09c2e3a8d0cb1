/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The bit timing of CAN: where frames start, and where their bits are read. */
#pragma once

#include "protocols/can/can-parser.h"
#include "protocols/can/can-settings.h"

typedef enum { CAN_BUS_FREE, CAN_IN_FRAME, CAN_AFTER_ERROR } CanPhase;

/* It may be copied. */
typedef struct {
	CanSettings settings;
	CanParser parser;
	CanPhase phase;
	bool is_recessive;
	uint64_t position, rose_at;
	/* The next bit is read `bits_since` bit times and a delay after `anchor`. */
	double anchor, bit_samples, delay;
	unsigned bits_since;
	uint64_t due;
	/* If not 0, the rate has switched, and ESI is not read until an edge or this sample. */
	uint64_t esi_deadline;
} CanReceiver;

void can_receiver_init(CanReceiver *receiver, const CanSettings *settings, unsigned wanted,
                       CanSink *sink, void *data);

/*
 * Returns the first run that it has not taken: `end`, or one that begins with the first edge after
 * a switch of the rate, if that comes too late for ESI. Either ESI was recessive, or the sender's
 * sample point is later than ours and this is ESI after all. It goes on once it has been told.
 */
const NarrowRun *can_receiver_feed(CanReceiver *receiver, const NarrowRun *run,
                                   const NarrowRun *end);
void can_receiver_settle_esi(CanReceiver *receiver, bool is_edge_esi);
