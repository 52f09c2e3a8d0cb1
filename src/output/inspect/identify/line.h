/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The kept edges of a channel, and the stretches in which those of several are all known. */
#pragma once

#include "output/inspect/measure/edge-log.h"
#include "output/inspect/measure/pulse-meter.h"
#include "runs/run.h"

/* The usual timing of a line's pulses, in samples. */
typedef struct {
	double period, widths[2];
	double fastest, slowest; /* the period, unless the clock has other speeds too */
	bool is_clock_like;      /* most periods, or most pulses of one level, are equally long */
	bool is_regular; /* most periods are, and closely so: software seldom makes such a clock */
} Beat;

static inline double beat_shorter_width(const Beat *beat)
{
	return MIN(beat->widths[0], beat->widths[1]);
}

/* The shorter width at the highest speed. */
static inline double beat_least_pulse(const Beat *beat)
{
	return beat_shorter_width(beat) *
	       (beat->fastest < beat->period ? beat->fastest / beat->period : 1);
}

/* It only points at memory that others own. */
typedef struct {
	size_t channel; /* its place among the recording's logic channels */
	const char *name;
	const PulseMeter *meter;

	const uint64_t *edges;
	size_t count;
	bool first_level;
	const GArray *gaps, *frames; /* Span; see EdgeLog and Survey */
	uint64_t start;              /* what comes before is passed over */
	uint64_t deglitched;         /* if not 0, pulses shorter than this have been taken out */
	/* All edges of the capture lie on a grid of so many samples: 1, unless it was resampled. */
	uint64_t grain;
	Beat beat;
} Line;

/* A line within a scene. */
typedef struct {
	const uint64_t *edges;
	size_t count;
	bool first_level;
} Trace;

/* All that is kept of it, regardless of gaps. */
static inline Trace line_trace(const Line *line)
{
	return (Trace){ line->edges, line->count, line->first_level };
}

static inline bool trace_level_after(const Trace *trace, size_t edges)
{
	return trace->first_level ^ (edges & 1);
}

/* The edges from `first` up to, but without, `end`. */
static inline Trace trace_part(const Trace *trace, size_t first, size_t end)
{
	return (Trace){ trace->edges + first, end - first, trace_level_after(trace, first) };
}

/* The length of the pulse that begins with this edge, which is not the last. */
static inline uint64_t trace_width(const Trace *trace, size_t edge)
{
	return trace->edges[edge + 1] - trace->edges[edge];
}

/* How many of its edges come at that time or before. */
size_t trace_edges_until(const Trace *trace, uint64_t time);

enum { MOST_SCENE_LINES = 4 };

/*
 * A stretch without gaps in which the first of some lines changes. To go through them all:
 *
 *	for (Scene scene = { .lines = { clock, data } }; scene_next(&scene);)
 */
typedef struct {
	const Line *lines[MOST_SCENE_LINES]; /* all but the first may be NULL */
	size_t most_edges; /* of the first line in all scenes together; 0: no limit */

	Span span;
	bool begins_abruptly; /* not where the capture or a frame does, but after edges left out */
	Trace traces[MOST_SCENE_LINES];
	size_t used_edges;
} Scene;

bool scene_next(Scene *scene);

/* The scene as NarrowRun, with the level of its n-th line in bit n. */
GArray *scene_runs(const Scene *scene);

/* Whether some of the edges that were measured are in none of its scenes. */
bool line_is_excerpt(const Line *line);
