/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/spikes.h"

#include "runs/deglitcher.h"

/* Most other pulses are this many times as long: not all, since a spike cuts a pulse in two. */
enum { LEAST_RATIO = 4 };
/* Ringing and crosstalk last no longer than this, or than two samples. */
#define LONGEST_RINGING 200e-9

static double greatest_share(uint64_t width, uint64_t samplerate, bool is_bold)
{
	bool is_ringing = (double)width <= LONGEST_RINGING * (double)samplerate;

	if (is_bold)
		return width <= 2 || is_ringing ? 0.8 : 0.3;
	return width <= 2 ? 0.34 : is_ringing ? 0.02 : 0;
}

uint64_t spike_limit(const PulseMeter *meter, uint64_t samplerate, bool is_bold)
{
	/* The levels before the first edge and after the last count as long pulses. */
	uint64_t all = meter->edges + 1, spikes = 0, limit = 0;

	for (unsigned i = 0; i + 1 < WIDTH_CLASSES; i++) {
		uint64_t widest = width_class_start(i + 1) - 1, near = LEAST_RATIO * widest + 2;

		spikes += meter->pulses[i];
		if (!meter->dips[i] ||
		    (double)spikes > greatest_share(widest, samplerate, is_bold) * (double)all ||
		    count_below(meter->pulses, near) - spikes > (all - spikes) / (is_bold ? 4 : 16))
			continue;
		limit = widest + 1;
		/* Any further short pulses are a kind of their own, and may be true ones. */
		if (count_below(meter->dips, near) == count_below(meter->dips, limit))
			break;
	}
	return limit;
}

typedef struct {
	GArray *edges;
	uint64_t time, level;
} EdgeList;

static void add_runs(EdgeList *list, RunList settled)
{
	const NarrowRun *runs = (const void *)settled.runs;

	for (size_t i = 0; i < settled.count; list->time += runs[i++].length) {
		if (runs[i].levels != list->level)
			g_array_append_val(list->edges, list->time);
		list->level = runs[i].levels;
	}
}

GArray *deglitched_edges(const Line *line, uint64_t width)
{
	g_autoptr(Deglitcher) deglitcher =
		deglitcher_new(&(SampleShape){ .logic_channels = 1 }, width, NULL);
	Scene whole = { .span = { 0, line->edges[line->count - 1] + 1 },
		        .traces = { line_trace(line) } };
	g_autoptr(GArray) runs = scene_runs(&whole);
	EdgeList list = { .edges = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
		          .level = line->first_level };

	add_runs(&list, deglitcher_take(deglitcher, (const void *)runs->data, runs->len));
	add_runs(&list, deglitcher_drain(deglitcher));
	return list.edges;
}
