/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The edges of a clock in groups, such as the selections of a chip, and the words that fit them. */
#pragma once

#include "output/inspect/identify/line.h"

typedef struct {
	GArray *spans; /* Span: from the first edge of each group to its last */
	GArray *sizes; /* size_t: the edges of each group that is seen to begin and to end */
	size_t grouped_edges, all_edges;
	size_t tight;         /* selections that begin or end near their clock pulses */
	uint64_t first_whole; /* the first edge of the first group that is seen whole */
	size_t idle;          /* selections without clock pulses; between pauses, lone pulses */
	size_t rests[2];      /* by the clock's level before a group */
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

/* The share of the groups that are whole words of that length. */
double clock_groups_fit(const ClockGroups *groups, size_t word_bits);

/*
 * Without a select line, the decoder only counts bits. This is the share of the groups at whose
 * start it begins a word, if it does so at the first.
 */
double clock_groups_share_in_step(const ClockGroups *groups, const Line *clock, size_t word_bits);

bool clock_groups_rest_high(const ClockGroups *groups);
bool clock_groups_overlap(const ClockGroups *one, const ClockGroups *other);

/* Whether a line changes only while the clock rests, as a select line does. */
bool changes_in_pauses(const Line *line, const Line *clock);
