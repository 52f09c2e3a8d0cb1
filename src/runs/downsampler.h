/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Lowers the rate of runs: of each whole group of samples the last is kept, as in stock sigrok. */
#pragma once

#include "runs/run.h"

typedef struct Downsampler Downsampler;

/* Groups are counted from sample 0, and `start` is the number of the first sample to come. */
Downsampler *downsampler_new(const SampleShape *shape, uint64_t group_samples, uint64_t start);
void downsampler_free(Downsampler *downsampler);

/* Takes the next runs, and gives the kept ones. A run of length 0 counts as a pulse. */
RunList downsampler_take(Downsampler *downsampler, const uint64_t *runs, size_t count);

/* Lets the latest state last to the end of the present group, if that has begun. */
RunList downsampler_complete_group(Downsampler *downsampler);

/* Logic channels that changed more than once on the way to a kept sample. */
typedef struct {
	uint64_t sample;          /* among the kept ones */
	const uint64_t *channels; /* laid out as in a state */
} LostPulse;

/* How many losses the latest runs had, and one of them. They are in order. */
size_t downsampler_loss_count(const Downsampler *downsampler);
LostPulse downsampler_loss(const Downsampler *downsampler, size_t index);

/* What has come since the last kept sample. */
typedef struct {
	uint64_t number;
	uint64_t missing; /* the samples until it is whole; 0 if it has not begun */
	bool has_changes, has_lost_pulse;
} OpenGroup;

OpenGroup downsampler_open_group(const Downsampler *downsampler);
