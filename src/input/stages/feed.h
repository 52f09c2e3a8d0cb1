/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The last stage of every import: downsampling, trigger marks and the size limit, then the bus. */
#pragma once

#include "base/client.h"
#include "bus/bus.h"

typedef struct Feed Feed;

/* Nothing is sent before the first sample, so a failed import leaves the client's output alone. */
Feed *feed_new(const SampleShape *shape, const BusOutlet *outlet, const ClientLimits *limits);
void feed_free(Feed *feed);

typedef struct {
	double rate;         /* of the runs that will come; 0 if unknown */
	uint64_t downsample; /* 0 or 1: none */
	uint64_t start;      /* the number of the first sample, which aligns the downsampling */
	bool has_empty_runs; /* a given rate was too low to keep all changes apart */
} FeedTiming;

/* Before the first run. */
void feed_set_timing(Feed *feed, const FeedTiming *timing);

RunSink feed_sink(Feed *feed);

/* Adds exactly one sample, whatever the downsampling. */
bool feed_last_sample(Feed *feed, const uint64_t *state, GError **error);

void feed_flush(Feed *feed);

/* Sends the end packet, if anything was sent. */
void feed_end(Feed *feed);

const SampleShape *feed_shape(const Feed *feed);
const ClientLimits *feed_limits(const Feed *feed);
