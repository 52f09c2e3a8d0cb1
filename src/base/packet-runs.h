/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A note beside the packet that the bus is delivering, which says where its runs end. With it our
 * own consumers, which get the packet from the client, need not read every sample.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
	const void *samples;  /* the packet's data */
	const uint32_t *ends; /* for each run, the number of the sample after it */
	size_t count;
	/* If not 0, the packet's memory is this many bytes, mapped again and again. */
	size_t mirrored_bytes;
	bool is_followed; /* another packet is sure to come soon */
} PacketRuns;

/*
 * Whether the bus may make notes, and send a long run from memory that it has filled before. That
 * needs a client that changes no packet, and no consumer that copies or reads a packet whole.
 */
bool packet_runs_are_allowed(void);
void packet_runs_allow(bool is_allowed);

/* Holds for this thread until the next call, which takes NULL after the delivery. */
void packet_runs_post(const PacketRuns *runs);

/* NULL unless `samples` is the data of a packet that is being delivered with a note. */
const PacketRuns *packet_runs_of(const void *samples);
