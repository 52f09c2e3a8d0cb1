/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Follows the enabled logic channels from sample to sample, for writers that act on changes. */
#pragma once

#include "output/aligner.h"
#include "runs/change-scan.h"

typedef struct {
	size_t unitsize, word_count;
	uint64_t *enabled, *levels; /* the levels start low */
	uint32_t *channel_of_bit;
	ChangeScan scan;
	/* The channels that the latest step changed, as 2 * place in the recording + new level. */
	uint32_t *changes;
	size_t change_count;
} LevelWatch;

/* The recording's unit size must be final. */
void level_watch_init(LevelWatch *watch, const Recording *recording);
void level_watch_clear(LevelWatch *watch);

/* Steps to a row. Returns the next in which a logic channel may change, or the number of rows. */
size_t level_watch_step(LevelWatch *watch, const Rows *rows, size_t row);

static inline bool level_watch_level(const LevelWatch *watch, int bit)
{
	return watch->levels[bit / 64] >> bit % 64 & 1;
}
