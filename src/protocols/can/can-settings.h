/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The line and the bit rates of a CAN bus. */
#pragma once

#include "runs/run.h"

typedef struct {
	uint64_t line; /* a mask in the levels; low is dominant */
	double samples_per_bit, samples_per_fast_bit;
	double sample_point; /* in percent of a bit */
} CanSettings;

static inline double can_bit_samples(const CanSettings *settings, bool is_fast)
{
	return is_fast ? settings->samples_per_fast_bit : settings->samples_per_bit;
}

/* The samples from a bit's start to its sample point. */
static inline double can_sample_delay(const CanSettings *settings, bool is_fast)
{
	return can_bit_samples(settings, is_fast) / 100 * settings->sample_point;
}
