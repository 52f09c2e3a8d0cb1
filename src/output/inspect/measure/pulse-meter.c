/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/measure/pulse-meter.h"

#include <glib.h>

/* Bursts of eight clock pulses have six regular periods in eight, and random data one in four. */
#define LEAST_REGULAR_SHARE 0.65
/* The share of the time that a steady signal spends in regular periods. */
#define STEADY_SHARE 0.98
/* In a steady signal, a level that lasts more of a period than this is a rest. */
#define RESTING_PERIODS 0.9
#define FINGERPRINT_FACTOR UINT64_C(0x9e3779b97f4a7c15)

static unsigned width_class_of(uint64_t width)
{
	unsigned octave = 63 - (unsigned)__builtin_clzll(width);
	unsigned is_upper_half = (unsigned)(width << 1 >> octave & 1);

	return MIN(2 * octave + is_upper_half - (octave > 0), WIDTH_CLASSES - 1);
}

uint64_t width_class_start(unsigned width_class)
{
	return width_class ? (uint64_t)(3 - width_class % 2) << (width_class - 1) / 2 : 1;
}

void pulse_meter_begin_frame(PulseMeter *meter, uint64_t time, bool level)
{
	meter->level = level;
	meter->since = time;
	meter->frame_edges = meter->last_high = meter->last_period = 0;
	meter->last_width = UINT64_MAX;
}

static inline uint64_t end_level(PulseMeter *meter, uint64_t time, bool level)
{
	uint64_t width = time - meter->since;

	meter->time_at[level] += width;
	meter->longest[level] = MAX(meter->longest[level], width);
	meter->since = time;
	return width;
}

static inline void add_period(PulseMeter *meter, uint64_t high, uint64_t low)
{
	uint64_t period = high + low, slack = 1 + period / 8;
	uint64_t is_regular =
		meter->last_period && period + slack - meter->last_period <= 2 * slack;

	meter->periods.count++;
	meter->periods.length += period;
	meter->periods.high += high;
	meter->regular_periods.count += is_regular;
	meter->regular_periods.length += is_regular * period;
	meter->regular_periods.high += is_regular * high;
	meter->last_period = period;
}

static inline void count_width(PulseMeter *meter, uint64_t width)
{
	meter->dips[meter->last_class] += meter->may_be_dip & (meter->last_width <= width);
	meter->may_be_dip = width <= meter->last_width;
	meter->last_width = width;
	meter->last_class = width_class_of(width);
	meter->pulses[meter->last_class]++;
}

static inline __attribute__((always_inline)) void add_edge(PulseMeter *meter, uint64_t time,
                                                           bool level_before)
{
	uint64_t width = end_level(meter, time, level_before);

	meter->fingerprint = (meter->fingerprint + time) * FINGERPRINT_FACTOR;
	if (!meter->frame_edges++)
		return;
	count_width(meter, width);
	/* Less one, the 0 that stands for no pulse is the greatest of all widths. */
	meter->shortest[level_before] = MIN(meter->shortest[level_before] - 1, width - 1) + 1;
	if (level_before)
		meter->last_high = width;
	else if (meter->last_high)
		add_period(meter, meter->last_high, width);
}

/* In pairs, so that the level is a constant within the loop. */
void pulse_meter_add(PulseMeter *restrict meter, const uint64_t *restrict edges, size_t count)
{
	size_t i = 0;

	if (count && meter->level)
		add_edge(meter, edges[i++], true);
	for (; i + 1 < count; i += 2) {
		add_edge(meter, edges[i], false);
		add_edge(meter, edges[i + 1], true);
	}
	if (i < count)
		add_edge(meter, edges[i], false);
	meter->level ^= count % 2;
	meter->edges += count;
}

void pulse_meter_end_frame(PulseMeter *meter, uint64_t time)
{
	end_level(meter, time, meter->level);
	meter->dips[meter->last_class] += meter->may_be_dip;
	meter->may_be_dip = false;
}

uint64_t count_below(const uint64_t classes[WIDTH_CLASSES], uint64_t width)
{
	uint64_t count = 0;

	for (unsigned i = 0; i + 1 < WIDTH_CLASSES && width_class_start(i + 1) <= width; i++)
		count += classes[i];
	return count;
}

static Rhythm rhythm_of(RhythmKind kind, const PeriodSum *sum)
{
	return (Rhythm){ kind, (double)sum->length / (double)sum->count,
		         (double)sum->high / (double)sum->length };
}

Rhythm pulse_meter_rhythm(const PulseMeter *meter)
{
	const PeriodSum *all = &meter->periods, *regular = &meter->regular_periods;
	uint64_t length = meter->time_at[0] + meter->time_at[1];

	if (!all->count)
		return (Rhythm){ RHYTHM_NONE, 0,
			         length ? (double)meter->time_at[1] / (double)length : 0 };
	/* The first period has none before it to be compared with. */
	if (!regular->count ||
	    (double)regular->count < LEAST_REGULAR_SHARE * (double)(all->count - 1))
		return rhythm_of(RHYTHM_IRREGULAR, all);
	if (regular->count + 1 == all->count ||
	    (double)regular->length >= STEADY_SHARE * (double)all->length)
		return rhythm_of(RHYTHM_STEADY, all);
	return rhythm_of(RHYTHM_BURSTS, regular);
}

bool pulse_meter_rests(const PulseMeter *meter)
{
	Rhythm rhythm = pulse_meter_rhythm(meter);

	return rhythm.kind != RHYTHM_STEADY ||
	       (double)MAX(meter->longest[0], meter->longest[1]) > RESTING_PERIODS * rhythm.period;
}

bool pulse_meter_resting_level(const PulseMeter *meter)
{
	return meter->longest[1] > meter->longest[0];
}
