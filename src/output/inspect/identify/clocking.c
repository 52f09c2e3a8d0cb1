/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/clocking.h"

#include "output/inspect/identify/pulses.h"

enum { LEAST_CLOCK_PULSES = 7, MOST_DATA_EDGES = 4096 };

/* Half of the pulses of random data last one bit. A clock in bursts has a level that never pauses.
 */
#define LEAST_EVEN_SHARE 0.7
/* Clock edges that are more periods apart than this have a pause between them. */
#define LONGEST_PULSE 1.5
/* A master may set its first bit, and a slave let go of its last, this many periods from an edge.
 */
#define NEAR_PERIODS 2

void line_find_beat(Line *line)
{
	g_auto(Pulses) pulses = pulses_of(line);
	Beat beat = { .period = cluster_from(pulses.periods, quantile(pulses.periods, 0.25)).mean };
	double even_share = 0;

	for (int level = 0; level < 2; level++) {
		const GArray *widths = pulses.widths[level];
		Cluster usual = cluster_from(widths, quantile(widths, 0.1)),
			middle = cluster_from(widths, quantile(widths, 0.25));

		if (middle.share > usual.share)
			usual = middle;
		beat.widths[level] = usual.mean;
		if (widths->len >= LEAST_CLOCK_PULSES)
			even_share = MAX(even_share, usual.share);
	}
	beat.is_clock_like = even_share >= LEAST_EVEN_SHARE;
	line->beat = beat;
}

/* The samples from the edge before to a time, and from there to the next edge. */
typedef struct {
	double since, until;
	bool level;
} Place;

static Place place_in(const Wave *wave, uint64_t time)
{
	size_t before = wave_edges_until(wave, time);

	return (Place){ before ? (double)(time - wave->edges[before - 1]) : G_MAXFLOAT,
		        before < wave->count ? (double)(wave->edges[before] - time) : G_MAXFLOAT,
		        wave_level_after(wave, before) };
}

static bool is_near(Place place, double period)
{
	return MIN(place.since, place.until) <= NEAR_PERIODS * period;
}

static void count_clocked(Clocking *clocking, const Wave *data, size_t edge, Place clock,
                          double period)
{
	size_t *counts = clock.since == 0             ? clocking->at
	                 : clock.since <= clock.until ? clocking->early
	                                              : clocking->late;

	counts[clock.level]++;
	if (!clocking->clocked++)
		clocking->first = data->edges[edge];
	clocking->rising += wave_level_after(data, edge + 1);
	clocking->doubled += edge && (double)wave_width(data, edge - 1) < 0.6 * period;
}

Clocking clocking_of(const Line *data, const Line *clock, const Line *select, bool active_level)
{
	double period = clock->beat.period;
	Clocking clocking = { 0 };

	for (Scene scene = { .lines = { data, clock, select } };
	     clocking.clocked < MOST_DATA_EDGES && scene_next(&scene);)
		for (size_t i = 0; i < scene.waves[0].count && clocking.clocked < MOST_DATA_EDGES;
		     i++) {
			Place on_clock = place_in(&scene.waves[1], scene.waves[0].edges[i]);
			Place on_select = place_in(&scene.waves[2], scene.waves[0].edges[i]);
			bool is_selected = select && on_select.level == active_level;

			clocking.stray += !is_selected && !is_near(on_clock, period) &&
			                  !is_near(on_select, period);
			if (select && !is_selected)
				continue;
			clocking.prompt += on_clock.since <= MAX(1, period / 4);
			if (on_clock.since + on_clock.until <= LONGEST_PULSE * period)
				count_clocked(&clocking, &scene.waves[0], i, on_clock, period);
		}
	return clocking;
}

/* A line that has nothing to do with the clock changes in each of its samples equally often. */
static bool avoids_level(const Clocking *clocking, const Beat *beat, bool level)
{
	double by_chance = MIN(1, (beat->widths[level] - 1) / beat->period);

	return (double)(clocking->early[level] + clocking->late[level]) <=
	       (0.3 * by_chance + 0.02) * (double)clocking->clocked;
}

bool clocking_is_synchronous(const Clocking *clocking, const Line *clock)
{
	return clocking->doubled <= clocking->clocked / 6 && clocking->stray <= clocking->clocked &&
	       (avoids_level(clocking, &clock->beat, false) ||
	        avoids_level(clocking, &clock->beat, true));
}
