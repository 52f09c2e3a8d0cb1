/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/time/tail.h"

#include <math.h>
#include <stdlib.h>

enum {
	KEPT_EDGES = 16,
	/* A UART frame, or the end of a CAN frame, has at most 13 bits after its last edge. */
	PULSES_IN_TAIL = 16,
	/* No bus waits for a pause that is longer than this many of its pulses. */
	PULSES_IN_LONGEST_PAUSE = 1000,
};

/* Twice the pause that ends the data of a WS2812, whose pulses are far shorter. */
#define PAUSE_SECONDS 100e-6
/* A frame of a teleprinter at 45 baud takes less. */
#define LONGEST_TAIL_SECONDS 0.25

typedef struct {
	uint64_t count;
	uint64_t times[KEPT_EDGES]; /* a ring of the latest */
} Edges;

struct TailMeter {
	size_t logic_words, channel_count;
	Edges channels[];
};

TailMeter *tail_meter_new(const SampleShape *shape)
{
	TailMeter *meter = g_malloc0(sizeof(TailMeter) + shape->logic_channels * sizeof(Edges));

	meter->logic_words = shape_logic_words(shape);
	meter->channel_count = shape->logic_channels;
	return meter;
}

void tail_meter_free(TailMeter *meter)
{
	g_free(meter);
}

void tail_meter_add(TailMeter *meter, uint64_t time, const uint64_t *before, const uint64_t *after)
{
	for (size_t word = 0; word < meter->logic_words; word++) {
		for (uint64_t moved = before[word] ^ after[word]; moved; moved &= moved - 1) {
			Edges *edges = &meter->channels[64 * word + (size_t)__builtin_ctzll(moved)];

			edges->times[edges->count++ % KEPT_EDGES] = time;
		}
	}
}

static uint64_t edge_from_end(const Edges *edges, size_t steps_back)
{
	return edges->times[(edges->count - 1 - steps_back) % KEPT_EDGES];
}

uint64_t tail_meter_last_change(const TailMeter *meter)
{
	uint64_t last = 0;

	for (size_t i = 0; i < meter->channel_count; i++)
		last = MAX(last, edge_from_end(&meter->channels[i], 0));
	return last;
}

static int compare_lengths(const void *a, const void *b)
{
	uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;

	return (first > second) - (first < second);
}

/* The upper quartile, so that neither glitches nor the pauses between words count. */
static uint64_t usual_pulse(const Edges *edges)
{
	uint64_t lengths[KEPT_EDGES];
	size_t count = MIN(edges->count, KEPT_EDGES) - 1;

	for (size_t i = 0; i < count; i++)
		lengths[i] = edge_from_end(edges, i) - edge_from_end(edges, i + 1);
	qsort(lengths, count, sizeof(*lengths), compare_lengths);
	return lengths[count * 3 / 4];
}

double tail_meter_seconds(const TailMeter *meter, uint64_t end, double ticks_per_second)
{
	double tail = 0;

	for (const Edges *edges = meter->channels; edges < meter->channels + meter->channel_count;
	     edges++) {
		if (edges->count < 2)
			continue;

		double pulse = (double)usual_pulse(edges) / ticks_per_second;
		double pause = fmin(PAUSE_SECONDS, PULSES_IN_LONGEST_PAUSE * pulse);
		double wanted = fmin(fmax(PULSES_IN_TAIL * pulse, pause), LONGEST_TAIL_SECONDS);

		tail = fmax(tail,
		            wanted - (double)(end - edge_from_end(edges, 0)) / ticks_per_second);
	}
	return tail;
}
