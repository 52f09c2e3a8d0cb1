/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The measurements of one analog channel. Values that are not finite are left out. */
#pragma once

#include <stdbool.h>

#include "runs/samples.h"

enum { ANALOG_BINS = 64 };

/* Starts as all zeros. */
typedef struct {
	uint64_t length; /* in samples, finite or not */
	uint64_t count;
	double least, greatest, sum;
	/* A histogram, whose bins double in width as the values spread. */
	uint64_t bins[ANALOG_BINS];
	double origin, bin_width; /* the width is 0 while all values are equal */
} AnalogMeter;

void analog_meter_add(AnalogMeter *meter, const Samples *values);

static inline double analog_meter_mean(const AnalogMeter *meter)
{
	return meter->count ? meter->sum / (double)meter->count : 0;
}

/* Whether it looks like a logic signal: it is either high or low, and seldom in between. */
bool analog_meter_has_two_levels(const AnalogMeter *meter);
