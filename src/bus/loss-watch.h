/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells of pulses that a lower rate has lost, where that matters, and once for each consequence. */
#pragma once

#include "bus/frames.h"
#include "runs/downsampler.h"

typedef struct {
	const GSList *channels; /* struct sr_channel */
	double samplerate;
	uint64_t shown_channels;   /* a mask; 0 once a loss in a frame has been told */
	uint64_t trigger_channels; /* the same, for a loss while their trigger waits */
	LostPulse latest;
} LossWatch;

/* Takes each loss in order, before the frames have come to its sample. */
void loss_watch_take(LossWatch *watch, const Frames *frames, LostPulse loss);

/* After a frame has begun, since it may reach back to an earlier loss. */
void loss_watch_look_back(LossWatch *watch, const Frames *frames);
