/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which lines may be clocks, and how the edges of another line lie against such a clock. */
#pragma once

#include "output/inspect/identify/line.h"

/* Fills in `line->beat`. */
void line_find_beat(Line *line);

/* The usual period, or the one that ends with this many edges if the clock has sped up there. */
double local_period(const Line *clock, const Trace *trace, size_t edges);

/* Counts of a data line's edges. The arrays go by the clock's level after its latest edge. */
typedef struct {
	/* Within a burst of the clock: in the very sample of a clock edge, and in each half of the
	 * pulse that follows. */
	size_t at[2], early[2], late[2];
	size_t clocked; /* all of those */
	size_t rising;  /* of the clocked ones */
	size_t doubled; /* of the clocked ones: a second change in one period */
	size_t prompt;  /* right after a clock edge, which may be the last of a burst */
	size_t stray; /* far from the clock's edges and from the select line's, and not selected */
	uint64_t first; /* the time of the first clocked one */
} Clocking;

/* With a select line, only what happens at its active level counts as clocked. */
Clocking clocking_of(const Line *data, const Line *clock, const Line *select, bool active_level);

/* Whether the line changes as data on this clock does: once a period at most, in one half of it. */
bool clocking_is_synchronous(const Clocking *clocking, const Line *clock);
