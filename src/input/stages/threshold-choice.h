/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses the level and the hysteresis of each comparator, from the options and the samples. */
#pragma once

#include "input/stages/channel-plan.h"
#include "runs/backlog.h"

/* Turns one analog channel into a logic one. */
typedef struct {
	size_t channel; /* among the file's analog ones */
	size_t offset;  /* of its value in the file's state */
	const char *name;
	AnalogMeaning meaning;
	bool is_automatic;
	double level;
	double swing; /* between the two levels that an automatic one found */
	float falls_below, rises_above;
	bool is_high;
} Comparator;

/*
 * Gives each automatic Comparator its level from all of the runs, drops those that have none, and
 * says what it chose.
 */
bool comparators_choose_levels(GArray *comparators, const SampleShape *shape, Backlog *runs,
                               GError **error);

/* Sets each band and first level from the first `count` runs. `width` is negative if automatic. */
bool comparators_choose_bands(GArray *comparators, const SampleShape *shape, Backlog *runs,
                              uint64_t count, double width, GError **error);
