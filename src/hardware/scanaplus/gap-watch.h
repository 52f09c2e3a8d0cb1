/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Judges how much of the stream has no gap. The device does not mark what it drops, but lost
 * samples never come: after a loss, the samples lag behind the clock by that much more, for good.
 * The watch reads no clock itself. Its times are microseconds since the link began to read.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A place in the stream, as the totals that came before it. */
typedef struct {
	uint64_t bytes, samples;
} StreamPlace;

typedef enum {
	GAP_NONE,    /* all that was noted is sound */
	GAP_IF_LATE, /* samples have come late, and may yet catch up */
	GAP_IF_DRY,  /* the device had no transfer to fill, and only its own memory to wait in */
	GAP_OVERRUN, /* final: samples were lost although transfers were waiting */
	GAP_STALL,   /* final: samples were lost for want of a transfer */
} GapState;

/* Some late arrivals in a row. */
typedef struct {
	int64_t start;
	unsigned arrivals;
	int64_t least_lag, last_lag;
	StreamPlace place_of_least;
	int64_t noise; /* the largest fall of the lag, which no loss can cause */
} LagWindow;

/* Starts as all zeros. */
typedef struct {
	GapState state;
	StreamPlace sound; /* there is no gap before this place */

	bool has_usual_lag;
	double usual_lag; /* that of a timely arrival, and so the time of sample 0 */
	int64_t last_arrival, doubt_start;
	uint64_t last_samples;
	LagWindow window;
} GapWatch;

/*
 * All that the device had sent by `now` ends at `place`. `has_waited` says that a transfer was
 * still waiting then, so that the device has set the pace.
 */
void gap_watch_arrival(GapWatch *watch, StreamPlace place, int64_t now, bool has_waited);

/* No transfer may have been waiting at `place`. `was_full` is about the one that ends there. */
void gap_watch_ran_dry(GapWatch *watch, StreamPlace place, bool was_full);

/* The stream ends at `place`, so what is in doubt is judged by the signs that there are. */
void gap_watch_end(GapWatch *watch, StreamPlace place);

bool gap_watch_has_found_gap(const GapWatch *watch);

/* Fails with the gap's place, cause and remedy, if one was found. */
bool gap_watch_check(const GapWatch *watch, GError **error);
