/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How times in ticks map to sample numbers. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
	uint64_t numerator, denominator;
} Ratio;

static inline double ratio_value(Ratio ratio)
{
	return (double)ratio.numerator / (double)ratio.denominator;
}

static inline long double ratio_exact_value(Ratio ratio)
{
	return (long double)ratio.numerator / (long double)ratio.denominator;
}

/* The steps per tick of a clock. Its numerator is 0 if that is too large to hold. */
Ratio clock_steps_per_tick(uint64_t hertz, Ratio ticks_per_second);

/* Changes lie on a grid that passes through `anchor`, and every step of it has some samples. */
typedef struct {
	Ratio steps_per_tick;
	uint64_t samples_per_step;
	uint64_t anchor;
	uint64_t tolerance; /* in ticks: how far printed times may be from the grid */
	bool keeps_apart;   /* a change whose sample is taken waits for the next */
} Sampling;

static inline double sampling_per_tick(const Sampling *sampling)
{
	return ratio_value(sampling->steps_per_tick) * (double)sampling->samples_per_step;
}

/* The sample that holds a time that need not be on the grid: the anchor, or the end. */
uint64_t sampling_place_bound(const Sampling *sampling, uint64_t time);

/* The samples from the anchor to a change. */
uint64_t sampling_place_change(const Sampling *sampling, uint64_t time);

/* The least factor from `at_least` on that makes `rate` whole, within a relative `tolerance`. */
uint64_t whole_rate_factor(double rate, uint64_t at_least, double tolerance);
