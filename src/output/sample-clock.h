/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The time of a sample as a whole number of units, worked out afresh so that it cannot drift. */
#pragma once

#include "base/words.h"

typedef struct {
	uint64_t units_per_second, samplerate;
	uint64_t period; /* in units, if that is whole; otherwise 0 */
} SampleClock;

static inline SampleClock sample_clock(uint64_t units_per_second, uint64_t samplerate)
{
	return (SampleClock){ units_per_second, samplerate,
		              units_per_second % samplerate ? 0 : units_per_second / samplerate };
}

static inline uint64_t sample_clock_time(const SampleClock *clock, uint64_t sample)
{
	if (clock->period)
		return sample * clock->period;
	return (uint64_t)(((Uint128)sample * clock->units_per_second + clock->samplerate / 2) /
	                  clock->samplerate);
}

/*
 * The least exponent from `first` on at which a period is a whole number of 10^-exponent seconds,
 * of a moderate size. If there is none, the least at which rounding costs a 200th of a period at
 * most.
 */
static inline unsigned sample_clock_exponent(uint64_t samplerate, unsigned first, unsigned last)
{
	enum { MOST_UNITS = 1000000, LEAST_ROUNDED_UNITS = 100 };
	unsigned exponent = first;

	for (; exponent <= last && power_of_ten(exponent) / samplerate < MOST_UNITS; exponent++)
		if (power_of_ten(exponent) % samplerate == 0)
			return exponent;
	for (exponent = first;
	     exponent < last && power_of_ten(exponent) / samplerate < LEAST_ROUNDED_UNITS;)
		exponent++;
	return exponent;
}
