/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/stages/two-levels.h"

#include <math.h>
#include <stddef.h>

/* A sine spends 61% of each half this close to that half's mean, and noise 46%. */
#define NEAR_SHARE_OF_SWING 0.25
#define LEAST_NEAR_TIME 0.8

/* A supply rail's ripple, or two neighbouring converter codes, swing by less than this. */
#define LEAST_SWING_OF_LEVEL 0.15

void histogram_add(Histogram *histogram, double value, uint64_t time)
{
	double range = histogram->greatest - histogram->least;
	size_t bin =
		range > 0 ? (size_t)((value - histogram->least) / range * (HISTOGRAM_BINS - 1)) : 0;

	histogram->time[bin] += (double)time;
	histogram->sum[bin] += (double)time * value;
}

static double total(const double *bins, size_t from, size_t to)
{
	double sum = 0;

	for (; from < to; from++)
		sum += bins[from];
	return sum;
}

/* Otsu's method: the split with the most variance between the two sides. 0 if there is none. */
static size_t best_split(const Histogram *histogram, TwoLevels *levels)
{
	size_t best = 0;
	double best_variance = 0;

	for (size_t split = 1; split < HISTOGRAM_BINS; split++) {
		double below = total(histogram->time, 0, split),
		       above = total(histogram->time, split, HISTOGRAM_BINS);

		if (below <= 0 || above <= 0)
			continue;

		TwoLevels means = { total(histogram->sum, 0, split) / below,
			            total(histogram->sum, split, HISTOGRAM_BINS) / above };
		double variance = below * above * pow(means.high - means.low, 2);

		if (variance > best_variance) {
			best = split;
			best_variance = variance;
			*levels = means;
		}
	}
	return best;
}

static bool dwells_on(const Histogram *histogram, size_t from, size_t to, double level,
                      double swing)
{
	double near = 0;

	for (size_t bin = from; bin < to; bin++)
		if (histogram->time[bin] > 0 && fabs(histogram->sum[bin] / histogram->time[bin] -
		                                     level) <= swing * NEAR_SHARE_OF_SWING)
			near += histogram->time[bin];
	return near >= total(histogram->time, from, to) * LEAST_NEAR_TIME;
}

bool histogram_find_levels(const Histogram *histogram, double least_swing, TwoLevels *levels)
{
	size_t split = best_split(histogram, levels);

	if (!split)
		return false;

	double swing = levels->high - levels->low;

	return swing >= least_swing &&
	       swing >= fmax(fabs(levels->low), fabs(levels->high)) * LEAST_SWING_OF_LEVEL &&
	       dwells_on(histogram, 0, split, levels->low, swing) &&
	       dwells_on(histogram, split, HISTOGRAM_BINS, levels->high, swing);
}
