/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/timebase/sampling.h"

#include <glib.h>
#include <math.h>

#include "base/words.h"

Ratio clock_steps_per_tick(uint64_t hertz, Ratio ticks_per_second)
{
	uint64_t divisor = common_divisor(hertz, ticks_per_second.numerator);
	guint64 numerator;

	if (!g_uint64_checked_mul(&numerator, hertz / divisor, ticks_per_second.denominator))
		numerator = 0;
	return (Ratio){ numerator, ticks_per_second.numerator / divisor };
}

uint64_t sampling_place_bound(const Sampling *sampling, uint64_t time)
{
	Uint128 per_tick = (Uint128)sampling->steps_per_tick.numerator * sampling->samples_per_step;
	uint64_t denominator = sampling->steps_per_tick.denominator;
	/* A bound that is on the grid may have been printed a little early. */
	Uint128 allowance = MIN(per_tick * MAX(1, sampling->tolerance), denominator / 2);

	return (uint64_t)((per_tick * time + allowance) / denominator);
}

uint64_t sampling_place_change(const Sampling *sampling, uint64_t time)
{
	Ratio steps = sampling->steps_per_tick;
	Uint128 scaled =
		(Uint128)(time - sampling->anchor) * steps.numerator + steps.denominator / 2;
	/* The narrow division is several times faster. */
	uint64_t step = scaled >> 64 ? (uint64_t)(scaled / steps.denominator)
	                             : (uint64_t)scaled / steps.denominator;

	return step * sampling->samples_per_step;
}

uint64_t whole_rate_factor(double rate, uint64_t at_least, double tolerance)
{
	double factor = (double)at_least;

	/*
	 * Ends at the latest when the product is so large that half a hertz is within the
	 * tolerance.
	 */
	while (fabs(round(rate * factor) - rate * factor) > rate * factor * tolerance) {
		double next_hertz = floor(rate * (factor + 0.5)) + 1;

		factor = fmax(factor + 1, round(next_hertz / rate));
		if (factor >= 0x1p62)
			return UINT64_C(1) << 62;
	}
	return (uint64_t)factor;
}
