/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Cuts frames out of a stream of runs, where it is told to, and sends them to the bus. A capture
 * that is not repeated is a single frame. Positions count the samples since the stream's last gap.
 */
#pragma once

#include "bus/bus.h"
#include "runs/history.h"

typedef struct {
	SampleShape shape;
	Bus *bus;
	uint64_t length;  /* of each frame */
	History *history; /* or NULL */

	/* sigrok's frame packets go around our frames, or else around what we keep of the source's.
	 */
	bool is_marked, is_in_source_frame, is_bus_in_frame;

	uint64_t begun, whole; /* frames */
	uint64_t start, end;   /* of the latest frame */
	bool is_open;
	uint64_t origin; /* the true number of the sample at position 0 */
	uint64_t position, samples_sent;

	/* What is left of the runs that were fed. Of the first, `used` samples are behind us. */
	const uint64_t *runs;
	size_t run_count;
	uint64_t used;
	uint64_t *piece; /* room for one run */
} Frames;

/* The runs must stay until frames_advance() has come to their end. */
void frames_feed(Frames *frames, const uint64_t *runs, size_t count);

/* Goes on to that position, or to the end of the runs, and sends what lies in the open frame. */
bool frames_advance(Frames *frames, uint64_t position, GError **error);

/* Where a frame would start that began now. */
uint64_t frames_next_start(const Frames *frames);

/* Begins a frame with the history, so that the next sample is its trigger point, if it has one. */
bool frames_begin(Frames *frames, bool has_trigger, GError **error);

/* Ends the open frame, if there is one, whole or not. */
void frames_end(Frames *frames);

/* One of the source's own frames begins or ends at the present position. */
void frames_follow_source(Frames *frames, bool is_in_frame);

/* The next sample is not the one after the last. A marked frame ends here, and counts as whole. */
void frames_pass_gap(Frames *frames, uint64_t origin);
