/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells of pulses that a lower rate has lost, where that matters, and once for each consequence. */
#pragma once

#include "bus/gate/frames.h"
#include "runs/channel-pick.h"
#include "runs/downsampler.h"

/* All zeros watches nothing. */
typedef struct {
	const GSList *channels; /* struct sr_channel */
	double samplerate;
	size_t words;
	uint64_t *enabled; /* laid out as in a state; NULL once a loss in a frame has been told */
	const ChannelPick *trigger_channels; /* NULL once a loss while they wait has been told */
	/* The latest loss on an enabled channel. */
	bool has_loss;
	uint64_t sample;
	size_t channel;
} LossWatch;

void loss_watch_init(LossWatch *watch, const SampleShape *shape, const GSList *channels,
                     double samplerate);
void loss_watch_clear(LossWatch *watch);

/* Takes each loss in order, before the frames have come to its sample. */
void loss_watch_take(LossWatch *watch, const Frames *frames, LostPulse loss);

/* After a frame has begun, since it may reach back to an earlier loss. */
void loss_watch_look_back(LossWatch *watch, const Frames *frames);
