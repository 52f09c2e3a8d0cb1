/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What one of our sources knows about a packet, and sigrok's packets have no place for. It goes
 * beside the packet to our own writers and decoding.
 */
#pragma once

#include <stdbool.h>

#include "runs/samples.h"

/* Where a capture's samples lie in time. */
typedef struct {
	bool has_start;
	int64_t start_ns; /* of true sample 0, since 1970 in UTC; final from the first samples on */
	/* The true number of the present frame's first sample: gaps before it count. Else 0. */
	uint64_t frame_start;
} CaptureClock;

typedef struct {
	CaptureClock clock;
	/* Of a logic or analog packet; see Samples. With the ends of its runs, few need be read. */
	const void *samples;
	const uint32_t *run_ends;
	size_t run_count;
	/* If not 0, the packet's memory is this many bytes, mapped again and again. */
	size_t mirrored_bytes;
	bool is_followed; /* another packet is sure to come soon */
	/*
	 * The file has ended at its last change, and these samples only repeat its last levels, so
	 * that decoders can finish. They are not to be saved or counted.
	 */
	bool is_tail;
} PacketNote;

/* A packet's samples, with their runs if the note, which may be NULL, is about these samples. */
static inline Samples noted_samples(const PacketNote *note, const void *data, size_t size,
                                    size_t count)
{
	bool has_runs = note && note->samples == data;

	return (Samples){ data, size, count, has_runs ? note->run_ends : NULL,
		          has_runs ? note->run_count : 0 };
}
