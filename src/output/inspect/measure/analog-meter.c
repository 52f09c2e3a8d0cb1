/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/measure/analog-meter.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* The middle fifth of the range has 0.3 of what one side has for a sine, and more for noise. */
#define MOST_IN_MIDDLE 0.12
/* Less than this is a converter's last bit, or ripple on a supply rail. */
#define LEAST_SWING 0.1
#define LEAST_SWING_OF_LEVEL 0.15

static void widen_bins(AnalogMeter *meter, bool is_downwards)
{
	uint64_t bins[ANALOG_BINS] = { 0 };
	size_t first = is_downwards ? ANALOG_BINS / 2 : 0;

	for (size_t i = 0; i < ANALOG_BINS; i++)
		bins[first + i / 2] += meter->bins[i];
	memcpy(meter->bins, bins, sizeof(bins));
	meter->origin -= is_downwards ? ANALOG_BINS * meter->bin_width : 0;
	meter->bin_width *= 2;
}

static void extend_range(AnalogMeter *meter, double value)
{
	if (!meter->count) {
		meter->least = meter->greatest = meter->origin = value;
		return;
	}
	if (meter->bin_width == 0)
		meter->bin_width = fabs(value - meter->origin) / ANALOG_BINS;
	meter->least = MIN(meter->least, value);
	meter->greatest = MAX(meter->greatest, value);
	while (value < meter->origin || value >= meter->origin + ANALOG_BINS * meter->bin_width)
		widen_bins(meter, value < meter->origin);
}

static inline void add_value(AnalogMeter *meter, double value, uint64_t count)
{
	if (!isfinite(value))
		return;
	if (!meter->count || value < meter->least || value > meter->greatest)
		extend_range(meter, value);

	int bin = meter->bin_width > 0 ? (int)((value - meter->origin) / meter->bin_width) : 0;

	meter->bins[CLAMP(bin, 0, ANALOG_BINS - 1)] += count;
	meter->sum += value * (double)count;
	meter->count += count;
}

void analog_meter_add(AnalogMeter *meter, const Samples *values)
{
	const float *data = values->data;

	for (size_t i = 0; i < values->run_count; i++)
		add_value(meter, data[samples_run_start(values, i)], samples_run_length(values, i));
	for (size_t i = 0; !values->run_count && i < values->count; i++)
		add_value(meter, data[i], 1);
	meter->length += values->count;
}

bool analog_meter_has_two_levels(const AnalogMeter *meter)
{
	double swing = meter->greatest - meter->least;
	uint64_t low = 0, middle = 0, high = 0;

	if (swing < LEAST_SWING ||
	    swing < LEAST_SWING_OF_LEVEL * MAX(fabs(meter->least), fabs(meter->greatest)))
		return false;
	for (int i = 0; i < ANALOG_BINS; i++) {
		double place =
			(meter->origin + (i + 0.5) * meter->bin_width - meter->least) / swing;

		*(place < 0.4 ? &low : place > 0.6 ? &high : &middle) += meter->bins[i];
	}
	/* A single value far from the others is a spike. */
	return MIN(low, high) > 1 && (double)middle <= MOST_IN_MIDDLE * (double)MIN(low, high);
}
