/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Judges whether an analog signal dwells on two levels, as a digital one does. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { HISTOGRAM_BINS = 256 };

/* Set `least` and `greatest` to the signal's extremes, and all else to 0. */
typedef struct {
	double least, greatest;
	double time[HISTOGRAM_BINS], sum[HISTOGRAM_BINS];
} Histogram;

/* `value` is finite, and lasts for `time`. */
void histogram_add(Histogram *histogram, double value, uint64_t time);

typedef struct {
	double low, high;
} TwoLevels;

/* Levels closer together than `least_swing` are noise. */
bool histogram_find_levels(const Histogram *histogram, double least_swing, TwoLevels *levels);
