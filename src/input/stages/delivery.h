/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The stages after the threshold: the time base, for runs that need a rate, and then the feed. */
#pragma once

#include "input/stages/feed.h"
#include "input/timebase/rate-choice.h"

/* How a reader measures its runs. */
typedef struct {
	enum { NOT_YET_TIMED, IN_SAMPLES, IN_TICKS } unit;
	uint64_t start; /* of the first run, which aligns the downsampling */
	Marks *marks;

	/* In samples. */
	double rate;    /* 0 if unknown */
	uint64_t count; /* 0 if unknown */

	/* In ticks. */
	TimeFacts ticks;
	bool window_comes_last; /* skip= or stop= counts samples, whose rate is yet to be chosen */
} Timing;

/* Whether the file is known to have more samples than the client can take, at a known rate. */
bool timing_is_too_large(const Timing *timing, uint64_t downsample, const FeedTarget *target);

typedef struct Delivery Delivery;

/* The options outlive it. */
Delivery *delivery_new(const Timing *timing, const SharedOptions *options,
                       const FeedTarget *target);
void delivery_free(Delivery *delivery);

RunSink delivery_sink(Delivery *delivery);
bool delivery_send_block(Delivery *delivery, uint8_t *logic, float *const *analog, size_t count,
                         GError **error);
bool delivery_end_channel(Delivery *delivery, size_t channel);
void delivery_flush(Delivery *delivery);

/* Sends all that waits for a rate. `last_state`, unless NULL, then gets one sample. */
bool delivery_finish(Delivery *delivery, const uint64_t *last_state, GError **error);

void delivery_set_tail(Delivery *delivery, double seconds);

/* These two are as the feed's. */
bool delivery_wants_more(const Delivery *delivery);
bool delivery_end(Delivery *delivery, GError **error);
