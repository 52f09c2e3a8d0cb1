/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/clocking.h"

#include "output/inspect/identify/pulses.h"

enum { LEAST_CLOCK_PULSES = 7, MOST_DATA_EDGES = 4096 };

/* In random data, half of the pulses last one bit. A clock has far more of one length. */
#define LEAST_EVEN_SHARE 0.65
/* Clock edges that are more periods apart than this have a pause between them. */
#define LONGEST_PULSE 1.5
/* A master may set its first bit, or a slave drop its last, this many periods from an edge. */
#define NEAR_PERIODS 2
/* Periods that differ by less are of one speed. */
#define SPEED_RATIO 1.3

/* The commonest of the short values. The very shortest may be glitches. */
static Cluster usual_cluster(const GArray *sorted, uint64_t grain)
{
	Cluster low = cluster_from(sorted, quantile(sorted, 0.1), grain);
	Cluster middle = cluster_from(sorted, quantile(sorted, 0.25), grain);

	return sorted->len < LEAST_CLOCK_PULSES ? (Cluster){ 0, low.mean }
	       : middle.share > low.share       ? middle
	                                        : low;
}

/* A master may clock each chip at a speed of its own, and a memory card slowly at first. */
static void add_speeds(Beat *beat, Speeds speeds, double short_period)
{
	bool has_several = speeds.slowest > SPEED_RATIO * speeds.fastest;

	if (has_several && speeds.share >= LEAST_EVEN_SHARE &&
	    !(beat->is_clock_like && beat->is_regular)) {
		beat->is_clock_like = beat->is_regular = true;
		beat->period =
			short_period < SPEED_RATIO * speeds.fastest ? speeds.fastest : short_period;
	}
	beat->fastest = beat->slowest = beat->period;
	if (has_several && SPEED_RATIO * speeds.fastest < beat->period)
		beat->fastest = speeds.fastest;
	if (has_several && speeds.slowest > SPEED_RATIO * beat->period)
		beat->slowest = speeds.slowest;
}

void line_find_beat(Line *line)
{
	g_auto(Pulses) pulses = pulses_of(line);
	Cluster periods = usual_cluster(pulses.periods, line->grain);
	Cluster low = usual_cluster(pulses.widths[0], line->grain),
		high = usual_cluster(pulses.widths[1], line->grain);
	/* A narrower range leaves out the short pauses between words. */
	double median = quantile(pulses.periods, 0.4), slack = median / 8 + (double)line->grain;
	Cluster close = cluster_between(pulses.periods, median - slack, median + slack);

	line->beat = (Beat){ .period = close.mean,
		             .is_regular = close.share >= LEAST_EVEN_SHARE,
		             .widths = { low.mean, high.mean },
		             .is_clock_like = MAX(periods.share, MAX(low.share, high.share)) >=
		                                      LEAST_EVEN_SHARE &&
		                              pulses.periods->len >= 2 * LEAST_CLOCK_PULSES - 1 };
	add_speeds(&line->beat, speeds_of(line), periods.mean);
}

static double period_before(const Trace *trace, size_t edges)
{
	return edges > 2 && edges <= trace->count
	               ? (double)(trace->edges[edges - 1] - trace->edges[edges - 3])
	               : G_MAXFLOAT;
}

/* The period of the speed that the clock has after so many edges. One side may be a pause. */
static double period_around(const Line *clock, const Trace *trace, size_t edges)
{
	double own = MIN(period_before(trace, edges), period_before(trace, edges + 3));

	return CLAMP(own, clock->beat.fastest, clock->beat.slowest);
}

double local_period(const Line *clock, const Trace *trace, size_t edges)
{
	double own = period_before(trace, edges), usual = period_around(clock, trace, edges);

	return own + (double)clock->grain < usual ? own : usual;
}

/* The samples from the edge before to a time, and from there to the next edge. */
typedef struct {
	double since, until;
	bool level;
	size_t edges; /* up to the time */
} Place;

static Place place_in(const Trace *trace, uint64_t time)
{
	size_t before = trace_edges_until(trace, time);

	return (Place){ before ? (double)(time - trace->edges[before - 1]) : G_MAXFLOAT,
		        before < trace->count ? (double)(trace->edges[before] - time) : G_MAXFLOAT,
		        trace_level_after(trace, before), before };
}

static bool is_near(Place place, double period)
{
	return MIN(place.since, place.until) <= NEAR_PERIODS * period;
}

static void count_clocked(Clocking *clocking, const Trace *data, size_t edge, Place clock,
                          double period)
{
	size_t *counts = clock.since == 0             ? clocking->at
	                 : clock.since <= clock.until ? clocking->early
	                                              : clocking->late;

	counts[clock.level]++;
	if (!clocking->clocked++)
		clocking->first = data->edges[edge];
	clocking->rising += trace_level_after(data, edge + 1);
	clocking->doubled += edge && (double)trace_width(data, edge - 1) < 0.6 * period;
}

Clocking clocking_of(const Line *data, const Line *clock, const Line *select, bool active_level)
{
	Clocking clocking = { 0 };

	for (Scene scene = { .lines = { data, clock, select } };
	     clocking.clocked < MOST_DATA_EDGES && scene_next(&scene);)
		for (size_t i = 0; i < scene.traces[0].count && clocking.clocked < MOST_DATA_EDGES;
		     i++) {
			Place on_clock = place_in(&scene.traces[1], scene.traces[0].edges[i]);
			Place on_select = place_in(&scene.traces[2], scene.traces[0].edges[i]);
			double period = period_around(clock, &scene.traces[1], on_clock.edges);
			bool is_selected = select && on_select.level == active_level;

			clocking.stray += !is_selected && !is_near(on_clock, period) &&
			                  !is_near(on_select, period);
			if (select && !is_selected)
				continue;
			clocking.prompt += on_clock.since <= MAX((double)clock->grain, period / 4);
			if (on_clock.since + on_clock.until <= LONGEST_PULSE * period)
				count_clocked(
					&clocking, &scene.traces[0], i, on_clock,
					local_period(clock, &scene.traces[1], on_clock.edges));
		}
	return clocking;
}

/* A line that has nothing to do with the clock changes in each of its samples equally often. */
static bool is_far_below_chance(size_t count, const Clocking *clocking, double by_chance)
{
	return (double)count <= (0.3 * CLAMP(by_chance, 0, 1) + 0.02) * (double)clocking->clocked;
}

/* Data avoids the pulses of one level, or the half period around one of the edges. */
static bool avoids_half(const Clocking *edges, const Line *clock, bool level)
{
	double inside = clock->beat.widths[level] - (double)clock->grain;

	return is_far_below_chance(edges->early[level] + edges->late[level], edges,
	                           inside / clock->beat.period) ||
	       is_far_below_chance(edges->late[!level] + edges->at[level] + edges->early[level],
	                           edges, 0.4);
}

bool clocking_is_synchronous(const Clocking *clocking, const Line *clock)
{
	return clocking->doubled <= clocking->clocked / 6 && clocking->stray <= clocking->clocked &&
	       (avoids_half(clocking, clock, false) || avoids_half(clocking, clock, true));
}
