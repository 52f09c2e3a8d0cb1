/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/stages/delivery.h"

#include <math.h>

#include "input/timebase/timebase.h"
#include "runs/block-runs.h"

struct Delivery {
	Feed *feed;
	Timebase *timebase; /* NULL for runs that are samples already */
};

bool timing_is_too_large(const Timing *timing, uint64_t downsample, const FeedTarget *target)
{
	uint64_t room = target->limits.sample_bytes / shape_sample_bytes(&target->shape);

	return timing->rate >= 1 && timing->rate <= MAX_RATE &&
	       timing->count / MAX(1, downsample) > room;
}

static TimeFacts samples_as_ticks(const Timing *timing, uint64_t downsample)
{
	return (TimeFacts){ .ticks_per_second = { (uint64_t)round(timing->rate), 1 },
		            .meaning = downsample ? TICKS_ARE_SAMPLES : TICKS_SUGGEST_RATE,
		            .remedies = "skip= and stop= for a part of the time, or signals= for "
		                        "fewer signals" };
}

Delivery *delivery_new(const Timing *timing, const SharedOptions *options, const FeedTarget *target)
{
	Delivery *delivery = g_new0(Delivery, 1);
	uint64_t downsample = options->downsample;

	delivery->feed = feed_new(target, timing->window_comes_last ? options : NULL);
	if (timing->unit == IN_TICKS || timing_is_too_large(timing, downsample, target)) {
		TimeFacts facts = timing->unit == IN_TICKS ? timing->ticks
		                                           : samples_as_ticks(timing, downsample);

		facts.downsample = downsample;
		delivery->timebase =
			timebase_new(&facts, timing->start, timing->marks, delivery->feed);
	} else {
		feed_set_timing(delivery->feed,
		                &(FeedTiming){ timing->rate, downsample, timing->start, false,
		                               timing->marks },
		                NULL);
	}
	return delivery;
}

void delivery_free(Delivery *delivery)
{
	if (!delivery)
		return;
	feed_free(delivery->feed);
	timebase_free(delivery->timebase);
	g_free(delivery);
}

RunSink delivery_sink(Delivery *delivery)
{
	return delivery->timebase ? timebase_sink(delivery->timebase) : feed_sink(delivery->feed);
}

bool delivery_send_block(Delivery *delivery, uint8_t *logic, float *const *analog, size_t count,
                         GError **error)
{
	return (!delivery->timebase && feed_try_block(delivery->feed, logic, analog, count)) ||
	       block_send_as_runs(feed_shape(delivery->feed), logic, analog, count,
	                          delivery_sink(delivery), error);
}

bool delivery_end_channel(Delivery *delivery, size_t channel)
{
	return !delivery->timebase && feed_end_channel(delivery->feed, channel);
}

void delivery_flush(Delivery *delivery)
{
	feed_flush(delivery->feed);
}

bool delivery_finish(Delivery *delivery, const uint64_t *last_state, GError **error)
{
	return (!delivery->timebase || timebase_finish(delivery->timebase, last_state, error)) &&
	       feed_finish(delivery->feed, last_state, error);
}

void delivery_set_tail(Delivery *delivery, double seconds)
{
	feed_set_tail(delivery->feed, seconds);
}

bool delivery_wants_more(const Delivery *delivery)
{
	return feed_wants_more(delivery->feed);
}

bool delivery_end(Delivery *delivery, GError **error)
{
	return feed_end(delivery->feed, error);
}
