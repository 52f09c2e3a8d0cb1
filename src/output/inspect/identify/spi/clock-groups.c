/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/spi/clock-groups.h"

#include "output/inspect/identify/clocking.h"

enum { LEAST_WORD_BITS = 7, MOST_WORD_BITS = 32, SCREENED_EDGES = 64, TIGHT_PERIODS = 64 };
/* A clock that takes its resting level, as at power-up, is no transfer. */
enum { MOST_STRAY_EDGES = 2 };

static ClockGroups groups_new(void)
{
	return (ClockGroups){ .spans = g_array_new(FALSE, FALSE, sizeof(Span)),
		              .sizes = g_array_new(FALSE, FALSE, sizeof(size_t)) };
}

void clock_groups_clear(ClockGroups *groups)
{
	g_clear_pointer(&groups->spans, g_array_unref);
	g_clear_pointer(&groups->sizes, g_array_unref);
}

/* With few samples, a group may begin with the edge that ends the pulses before it. */
static bool resting_level(const Trace *clock, size_t first, size_t end)
{
	bool is_late = first && (end - first) % 2 &&
	               trace_width(clock, first) > trace_width(clock, first - 1);

	return trace_level_after(clock, first + is_late);
}

static void add_group(ClockGroups *groups, const Trace *clock, size_t first, size_t end,
                      bool is_whole)
{
	size_t size = end - first;

	if (size <= MOST_STRAY_EDGES) {
		groups->idle++;
		return;
	}

	Span span = { clock->edges[first], clock->edges[end - 1] };

	g_array_append_val(groups->spans, span);
	groups->grouped_edges += size;
	if (is_whole) {
		groups->first_whole = groups->sizes->len ? groups->first_whole : span.from;
		g_array_append_val(groups->sizes, size);
		groups->rests[resting_level(clock, first, end)]++;
	}
}

/* The selection that begins with the select line's edge before `edge`, and ends with that one. */
static void add_selection(ClockGroups *groups, const Scene *scene, size_t edge)
{
	const Trace *clock = &scene->traces[0], *select = &scene->traces[1];
	bool has_start = edge > 0, has_end = edge < select->count;
	uint64_t from = has_start ? select->edges[edge - 1] : scene->span.from + 1;
	uint64_t to = has_end ? select->edges[edge] : scene->span.to;
	size_t first = trace_edges_until(clock, from - 1), end = trace_edges_until(clock, to - 1);

	add_group(groups, clock, first, end, has_start && has_end);
	if (end - first <= MOST_STRAY_EDGES)
		return;

	uint64_t nearest = MIN(has_start ? clock->edges[first] - from : UINT64_MAX,
	                       has_end ? to - clock->edges[end - 1] : UINT64_MAX);
	double busy = (double)(clock->edges[end - 1] - clock->edges[first]);

	groups->tight +=
		(double)nearest <= busy / 2 + TIGHT_PERIODS * scene->lines[0]->beat.slowest;
}

ClockGroups clock_groups_by_select(const Line *clock, const Line *select, bool active_level)
{
	ClockGroups groups = groups_new();

	for (Scene scene = { .lines = { clock, select } }; scene_next(&scene);) {
		groups.all_edges += scene.traces[0].count;
		for (size_t i = scene.traces[1].first_level != active_level;
		     i <= scene.traces[1].count; i += 2)
			add_selection(&groups, &scene, i);
	}
	return groups;
}

ClockGroups clock_groups_by_pauses(const Line *clock, double pause)
{
	ClockGroups groups = groups_new();
	/* A pause lengthens one pulse, and the other in its period keeps about its usual width. */
	double longest[2] = { pause - clock->beat.widths[1], pause - clock->beat.widths[0] };

	for (Scene scene = { .lines = { clock } }; scene_next(&scene);) {
		const Trace *trace = &scene.traces[0];
		bool has_begun =
			(double)(trace->edges[0] - scene.span.from) > longest[trace->first_level];

		groups.all_edges += trace->count;
		for (size_t first = 0, end = 1; end <= trace->count; end++) {
			uint64_t width = (end < trace->count ? trace->edges[end] : scene.span.to) -
			                 trace->edges[end - 1];

			if ((double)width <= longest[trace_level_after(trace, end)])
				continue;
			add_group(&groups, trace, first, end, has_begun);
			first = end;
			has_begun = true;
		}
	}
	return groups;
}

/* A group may lack its last edge, which came with the select line's, or have a stray one. */
double clock_groups_fit(const ClockGroups *groups, size_t word_bits)
{
	size_t whole = 0;

	for (guint i = 0; i < groups->sizes->len; i++)
		whole += (g_array_index(groups->sizes, size_t, i) + 1) % (2 * word_bits) <= 2;
	return (double)whole / MAX(1, groups->sizes->len);
}

unsigned clock_groups_word_bits(const ClockGroups *groups, size_t least_for_odd)
{
	if (clock_groups_fit(groups, 8) >= 0.8)
		return 8;
	for (unsigned bits = MOST_WORD_BITS;
	     least_for_odd && groups->sizes->len >= least_for_odd && bits >= LEAST_WORD_BITS;
	     bits--)
		if (clock_groups_fit(groups, bits) >= 0.9)
			return bits;
	return 0;
}

double clock_groups_share_in_step(const ClockGroups *groups, const Line *clock, size_t word_bits)
{
	Trace trace = line_trace(clock);
	size_t origin = trace_edges_until(&trace, groups->first_whole), judged = 0, in_step = 0;
	uint64_t end = clock->gaps ? g_array_index(clock->gaps, Span, 0).from : UINT64_MAX;

	/* Edges can be counted only up to the first that was not kept, or the end of the frame. */
	end = MIN(end, g_array_index(clock->frames, Span, 0).to);
	for (guint i = 0; i < groups->spans->len; i++) {
		uint64_t from = g_array_index(groups->spans, Span, i).from;

		if (from < groups->first_whole || from >= end)
			continue;
		judged++;
		in_step += (trace_edges_until(&trace, from) - origin) % (2 * word_bits) == 0;
	}
	return judged ? (double)in_step / (double)judged : 1;
}

bool clock_groups_rest_high(const ClockGroups *groups)
{
	return groups->rests[1] > groups->rests[0];
}

bool clock_groups_overlap(const ClockGroups *one, const ClockGroups *other)
{
	size_t shared = 0;

	for (guint i = 0, j = 0; i < one->spans->len && j < other->spans->len;) {
		Span a = g_array_index(one->spans, Span, i),
		     b = g_array_index(other->spans, Span, j);

		shared += a.from <= b.to && b.from <= a.to;
		*(a.to < b.to ? &i : &j) += 1;
	}
	return shared > MIN(one->spans->len, other->spans->len) / 8;
}

static bool is_within_burst(const Line *clock, const Trace *pulses, uint64_t time)
{
	size_t before = trace_edges_until(pulses, time);
	double period = local_period(clock, pulses, before);

	if (!before || before == pulses->count)
		return false;
	if (pulses->edges[before - 1] < time)
		return (double)trace_width(pulses, before - 1) < 0.95 * period;
	/* In the very sample of a clock edge, one long pulse on either side makes it a pause. */
	return before > 1 &&
	       (double)(pulses->edges[before] - pulses->edges[before - 2]) < 1.25 * period;
}

bool changes_in_pauses(const Line *line, const Line *clock)
{
	size_t count = 0, within_bursts = 0;

	for (Scene scene = { .lines = { line, clock }, .most_edges = SCREENED_EDGES };
	     scene_next(&scene);)
		for (size_t i = 0; i < scene.traces[0].count; i++, count++)
			within_bursts +=
				is_within_burst(clock, &scene.traces[1], scene.traces[0].edges[i]);
	return within_bursts <= count / 5;
}
