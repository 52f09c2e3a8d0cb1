/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The last stage of every import: the filters, the marks and the size limit, then the path. */
#pragma once

#include "base/client-limits.h"
#include "bus/bus.h"
#include "input/stages/cancellation.h"
#include "input/stages/marks.h"
#include "input/stages/shared-options.h"

typedef struct {
	SampleShape shape;
	ClientLimits limits;
	BusOutlet outlet;
	Cancellation *cancellation;
	double glitch_seconds; /* 0: no deglitching */
} FeedTarget;

typedef struct Feed Feed;

/*
 * Nothing is sent before the first sample, so a failed import leaves the client's output alone.
 * With `late_window`, skip= and stop= are applied here, where the rate is known.
 */
Feed *feed_new(const FeedTarget *target, const SharedOptions *late_window);
void feed_free(Feed *feed);

typedef struct {
	double rate;         /* of the runs that will come; 0 if unknown */
	uint64_t downsample; /* 0 or 1: none */
	uint64_t start;      /* the number of the first sample, which aligns the downsampling */
	bool has_empty_runs; /* a given rate was too low to keep all changes apart */
	Marks *marks;        /* in samples at `rate`; they outlive the feed */
} FeedTiming;

/* Before the first run. */
bool feed_set_timing(Feed *feed, const FeedTiming *timing, GError **error);

RunSink feed_sink(Feed *feed);

/* Sends a block as it is, unless its samples need some treatment. Returns whether it did. */
bool feed_try_block(Feed *feed, uint8_t *logic, float *const *analog, size_t count);

/* `last_state`, unless NULL, gets exactly one sample, whatever the downsampling. */
bool feed_finish(Feed *feed, const uint64_t *last_state, GError **error);

/* After feed_finish(): see pipeline_set_tail(). */
void feed_set_tail(Feed *feed, double seconds);

/* No further packet is sent for that analog channel, or for ALL_LOGIC, if that is possible. */
bool feed_end_channel(Feed *feed, size_t channel);

void feed_flush(Feed *feed);

/* False once the client has all the samples that it asked for. */
bool feed_wants_more(const Feed *feed);

/* Sends the end packet, if anything was sent. Fails if the client's request is not met. */
bool feed_end(Feed *feed, GError **error);

const SampleShape *feed_shape(const Feed *feed);
const ClientLimits *feed_limits(const Feed *feed);
