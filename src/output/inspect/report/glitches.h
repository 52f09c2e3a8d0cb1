/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The channels that have glitches, in groups that one width of `-T deglitch` cleans. */
#pragma once

#include "output/inspect/measure/survey.h"

typedef struct {
	GPtrArray *names;
	uint64_t count;      /* of the glitches */
	uint64_t width;      /* in samples: all glitches are shorter */
	uint64_t safe_width; /* all true pulses are at least this long */
} GlitchGroup;

/* An array of GlitchGroup. */
GArray *find_glitches(const Survey *survey, const GPtrArray *findings);
