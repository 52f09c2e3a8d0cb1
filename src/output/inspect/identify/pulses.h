/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The widths of a line's first pulses, and the bit times that they suggest. All are in samples. */
#pragma once

#include "output/inspect/identify/line.h"

/* Each is a sorted array of uint64_t. */
typedef struct {
	GArray *widths[2]; /* of the low and of the high pulses */
	GArray *periods;   /* the sum of each two neighbours */
} Pulses;

Pulses pulses_of(const Line *line);
void pulses_clear(Pulses *pulses);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pulses, pulses_clear)

/* What a clock shows in its runs of even periods, about as long as a byte. All 0 if it has few. */
typedef struct {
	double fastest, slowest; /* periods */
	double share;            /* of the line's edges that are in such runs */
} Speeds;

/* Unlike the pulses, these are of all the kept edges. */
Speeds speeds_of(const Line *line);

/* The value that this share of a sorted array does not exceed; 0 if it is empty. */
double quantile(const GArray *sorted, double share);

typedef struct {
	double share, mean;
} Cluster;

Cluster cluster_between(const GArray *sorted, double least, double greatest);

/* The values from `least` on that may mean the same length, given the grain of the edges. */
Cluster cluster_from(const GArray *sorted, double least, uint64_t grain);

enum { MOST_BIT_TIMES = 6 };

typedef struct {
	double times[MOST_BIT_TIMES];
	size_t count;
} BitTimes;

/* For a line whose pulses last whole numbers of bits, some of them one bit. */
BitTimes pulses_bit_times(const Pulses *pulses);

/* Sums up stretches that last whole numbers of bits. Starts as all zeros. */
typedef struct {
	double samples, bits;
} BitCount;

void bit_count_add(BitCount *count, double samples, double bit_time);

/* The mean time of a bit, or `fallback` if nothing was added. */
double bit_count_time(const BitCount *count, double fallback);

/* The rate of a list, which ends with 0, that is nearest and within the tolerance; else 0. */
uint64_t nearest_rate(const uint32_t *rates, double rate, double tolerance);

/* Appends "9600 baud", with " (measured 9612)" if there is a difference to be seen. */
void append_rate(GString *text, uint64_t rate, double measured, const char *unit);
