/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A CAN receiver, for classic frames and ISO CAN FD. Samples count from the first run. */
#pragma once

#include "protocols/can/can-event.h"
#include "runs/run.h"

typedef struct {
	uint64_t line; /* a mask in the levels; low is dominant */
	double samples_per_bit, samples_per_fast_bit;
	double sample_point; /* in percent of a bit */
} CanSettings;

typedef struct Can Can;

bool can_settings_are_valid(const CanSettings *settings);

/* The samples from a bit's start to its sample point. */
static inline double can_sample_delay(const CanSettings *settings, bool is_fast)
{
	return (is_fast ? settings->samples_per_fast_bit : settings->samples_per_bit) / 100 *
	       settings->sample_point;
}

/* The settings must be valid. `wanted` is a mask of the kinds that the sink gets, in time order. */
Can *can_new(const CanSettings *settings, unsigned wanted, CanSink *sink, void *data);
void can_free(Can *can);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Can, can_free)

void can_feed(Can *can, const NarrowRun *runs, size_t count);

/* The number of samples fed. Not for use in the sink. */
uint64_t can_position(const Can *can);

/* The frame that is under way, or NULL. */
const CanFrame *can_unfinished_frame(const Can *can);
