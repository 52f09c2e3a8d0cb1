/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Cuts frames out of a stream of narrow runs, where it is told to, and sends them to the bus. A
 * capture that is not repeated is a single frame. Positions count the samples of the stream.
 */
#pragma once

#include "bus/history.h"

typedef struct {
	uint64_t length; /* of each frame */
	bool is_marked;  /* with sigrok's frame packets */
	History *history;

	uint64_t begun, whole; /* frames */
	uint64_t start, end;   /* of the latest frame */
	bool is_open;
	uint64_t position, samples_sent;

	/* What is left of the runs that were fed. Of the first, `used` samples are behind us. */
	const uint64_t *runs, *runs_end;
	uint64_t used;
} Frames;

/* The runs must stay until frames_advance() has come to their end. */
void frames_feed(Frames *frames, const uint64_t *runs, size_t count);

/* Whether any of their samples are left. */
bool frames_has_samples(Frames *frames);

/* Goes on to that position, or to the end of the runs, and sends what lies in the open frame. */
bool frames_advance(Frames *frames, Bus *bus, uint64_t position, GError **error);

/* Where a frame would start that began now. */
uint64_t frames_next_start(const Frames *frames);

/* Begins a frame with the history, so that the next sample is its trigger point, if it has one. */
bool frames_begin(Frames *frames, Bus *bus, bool has_trigger, GError **error);

/* Ends the open frame, if there is one, whole or not. */
void frames_end(Frames *frames, Bus *bus);
