/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/pulses.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_EDGES = 1024, LONGEST_PERIOD_BITS = 10 };
/* Ringing may be even for the length of a run, but seldom again and again. */
enum { RUN_EDGES = 12, LEAST_RUNS = 3 };

/* A slow driver or an optocoupler makes the bits of one level longer than those of the other. */
#define MOST_LEVEL_RATIO 1.8

static int compare_widths(const void *one, const void *other)
{
	uint64_t a = *(const uint64_t *)one, b = *(const uint64_t *)other;

	return (a > b) - (a < b);
}

static GArray *widths_new(void)
{
	return g_array_sized_new(FALSE, FALSE, sizeof(uint64_t), MOST_EDGES);
}

Pulses pulses_of(const Line *line)
{
	Pulses pulses = { { widths_new(), widths_new() }, widths_new() };

	for (Scene scene = { .lines = { line }, .most_edges = MOST_EDGES }; scene_next(&scene);) {
		const Trace *trace = &scene.traces[0];

		for (size_t i = 0; i + 1 < trace->count; i++) {
			uint64_t width = trace_width(trace, i),
				 period = i ? width + trace_width(trace, i - 1) : 0;

			g_array_append_val(pulses.widths[trace_level_after(trace, i + 1)], width);
			if (period)
				g_array_append_val(pulses.periods, period);
		}
	}
	g_array_sort(pulses.widths[0], compare_widths);
	g_array_sort(pulses.widths[1], compare_widths);
	g_array_sort(pulses.periods, compare_widths);
	return pulses;
}

void pulses_clear(Pulses *pulses)
{
	g_clear_pointer(&pulses->widths[0], g_array_unref);
	g_clear_pointer(&pulses->widths[1], g_array_unref);
	g_clear_pointer(&pulses->periods, g_array_unref);
}

static double value_at(const GArray *values, size_t index)
{
	return (double)g_array_index(values, uint64_t, index);
}

/* The first edge at which the period is no longer about that from `first` on. */
static size_t end_of_even_periods(const Trace *trace, size_t first, uint64_t grain)
{
	const uint64_t *edges = trace->edges;
	uint64_t period = edges[first + 2] - edges[first], slack = period / 8 + grain;
	size_t end = first + 3;

	while (end < trace->count && edges[end] - edges[end - 2] <= period + slack &&
	       edges[end] - edges[end - 2] + slack >= period)
		end++;
	return end;
}

/* Adds the length of each run. Returns how many edges have even periods around them. */
static size_t add_even_runs(GArray *lengths, const Trace *trace, uint64_t grain)
{
	size_t even = 0;

	for (size_t first = 0, end; first + RUN_EDGES < trace->count; first = end - 2) {
		end = end_of_even_periods(trace, first, grain);
		even += end - first > RUN_EDGES ? end - first : 0;
		for (size_t i = first; i + RUN_EDGES < end; i += RUN_EDGES) {
			uint64_t length = trace->edges[i + RUN_EDGES] - trace->edges[i];

			g_array_append_val(lengths, length);
		}
	}
	return even;
}

Speeds speeds_of(const Line *line)
{
	g_autoptr(GArray) lengths = widths_new();
	Scene scene = { .lines = { line } };
	size_t even = 0;

	while (scene_next(&scene))
		even += add_even_runs(lengths, &scene.traces[0], line->grain);
	if (lengths->len < 2 * LEAST_RUNS)
		return (Speeds){ 0 };
	g_array_sort(lengths, compare_widths);
	return (Speeds){ .fastest = 2 * value_at(lengths, LEAST_RUNS - 1) / RUN_EDGES,
		         .slowest = 2 * value_at(lengths, lengths->len - LEAST_RUNS) / RUN_EDGES,
		         .share = (double)even / (double)scene.used_edges };
}

double quantile(const GArray *sorted, double share)
{
	return sorted->len ? value_at(sorted, (size_t)(share * (sorted->len - 1))) : 0;
}

Cluster cluster_between(const GArray *sorted, double least, double greatest)
{
	double sum = 0, count = 0;

	for (size_t i = 0; i < sorted->len && value_at(sorted, i) <= greatest; i++)
		if (value_at(sorted, i) >= least) {
			sum += value_at(sorted, i);
			count++;
		}
	return count > 0 ? (Cluster){ count / sorted->len, sum / count } : (Cluster){ 0 };
}

Cluster cluster_from(const GArray *sorted, double least, uint64_t grain)
{
	return cluster_between(sorted, least, MAX(1.6 * least, least + (double)grain));
}

void bit_count_add(BitCount *count, double samples, double bit_time)
{
	count->samples += samples;
	count->bits += round(samples / bit_time);
}

double bit_count_time(const BitCount *count, double fallback)
{
	return count->bits > 0 ? count->samples / count->bits : fallback;
}

/*
 * A period has no error from a difference between the levels. Each round takes in longer ones,
 * whose number of bits the better estimate can now tell.
 */
static double refine(const GArray *periods, double bit_time)
{
	for (int most_bits = 2; most_bits <= LONGEST_PERIOD_BITS; most_bits += most_bits / 2) {
		BitCount count = { 0 };

		for (size_t i = 0;
		     i < periods->len && value_at(periods, i) < (most_bits + 0.5) * bit_time; i++) {
			double bits = value_at(periods, i) / bit_time;

			if (bits > 1.5 && fabs(bits - round(bits)) <= 0.2 + 0.7 / bit_time)
				bit_count_add(&count, value_at(periods, i), bit_time);
		}
		bit_time = bit_count_time(&count, bit_time);
	}
	return bit_time;
}

static void add_bit_time(BitTimes *found, const Pulses *pulses, double estimate)
{
	double time = estimate > 0 ? refine(pulses->periods, estimate) : 0;

	for (size_t i = 0; i < found->count; i++)
		if (fabs(found->times[i] - time) < 0.01 * time)
			return;
	if (time > 0)
		found->times[found->count++] = time;
}

/* The very shortest pulses may be glitches, so two more places in the order are tried. */
BitTimes pulses_bit_times(const Pulses *pulses)
{
	static const double shares[MOST_BIT_TIMES / 2] = { 0, 0.05, 0.25 };
	BitTimes found = { 0 };

	for (size_t i = 0; i < G_N_ELEMENTS(shares); i++) {
		double low =
			cluster_from(pulses->widths[0], quantile(pulses->widths[0], shares[i]), 1)
				.mean;
		double high =
			cluster_from(pulses->widths[1], quantile(pulses->widths[1], shares[i]), 1)
				.mean;

		if (MAX(low, high) < MOST_LEVEL_RATIO * MIN(low, high))
			add_bit_time(&found, pulses, (low + high) / 2);
		add_bit_time(&found, pulses, MIN(low, high));
	}
	return found;
}

uint64_t nearest_rate(const uint32_t *rates, double rate, double tolerance)
{
	uint64_t nearest = 0;

	for (; *rates; rates++)
		if (fabs(rate / *rates - 1) <= tolerance) {
			tolerance = fabs(rate / *rates - 1);
			nearest = *rates;
		}
	return nearest;
}

void append_rate(GString *text, uint64_t rate, double measured, const char *unit)
{
	g_string_append_printf(text, "%" PRIu64 " %s", rate, unit);
	if ((uint64_t)llround(measured) != rate)
		g_string_append_printf(text, " (measured %lld)", llround(measured));
}
