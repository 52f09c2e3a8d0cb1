/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The edges of a clock in groups, such as the selections of a chip, and the words that fit them. */
#pragma once

#include "output/inspect/identify/line.h"

typedef struct {
	GArray *spans; /* Span: from the first edge of each group to its last */
	GArray *sizes; /* size_t: the edges of each group that is seen to begin and to end */
	size_t grouped_edges, all_edges;
	size_t tight;    /* selections that begin or end near their clock pulses */
	size_t idle;     /* selections without any */
	size_t rests[2]; /* by the clock's level before a group */
} ClockGroups;

ClockGroups clock_groups_by_select(const Line *clock, const Line *select, bool active_level);

/* `pause` is in samples: a longer period ends a group. */
ClockGroups clock_groups_by_pauses(const Line *clock, double pause);

void clock_groups_clear(ClockGroups *groups);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClockGroups, clock_groups_clear)

/*
 * 8 if most groups are whole bytes. Otherwise the longest word that nearly all are made of, if
 * there are `least_for_odd` groups and that is not 0. Otherwise 0.
 */
unsigned clock_groups_word_bits(const ClockGroups *groups, size_t least_for_odd);

bool clock_groups_rest_high(const ClockGroups *groups);
bool clock_groups_overlap(const ClockGroups *one, const ClockGroups *other);

/* Whether a line changes only while the clock rests, as a select line does. */
bool changes_in_pauses(const Line *line, const Line *clock);
