/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Lowers the rate of narrow runs: of each whole group of samples, the last is kept. */
#pragma once

#include "runs/run.h"

typedef struct Downsampler Downsampler;

Downsampler *downsampler_new(uint64_t group_samples);
void downsampler_free(Downsampler *downsampler);

/* Channels that changed more than once on the way to a kept sample. */
typedef struct {
	uint64_t sample; /* counted from the start of the stream, at the lower rate */
	uint64_t channels;
} LostPulse;

/* The arrays last until the next call. */
typedef struct {
	const uint64_t *runs;
	size_t count;
	const LostPulse *losses; /* in order */
	size_t loss_count;
} Downsampled;

/* Takes the stream's next runs, and tells of lost pulses on the `watched` channels. */
Downsampled downsampler_take(Downsampler *downsampler, const uint64_t *runs, size_t count,
                             uint64_t watched);
