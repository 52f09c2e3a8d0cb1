/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The option downsample: of each group of samples the last is kept, as in stock sigrok. */
#pragma once

#include "runs/run.h"

typedef struct {
	SampleShape shape;
	uint64_t factor;
	uint64_t phase; /* samples so far in the present group */
	uint64_t samples_in, samples_out;
	uint64_t *latest; /* the latest run */
	uint64_t *moved;  /* the logic channels that have changed since the last kept sample */
	bool has_latest, has_lost_pulse;
} Thinning;

/* `start` is the number of the first sample, since groups are counted from sample 0. */
void thinning_init(Thinning *thinning, const SampleShape *shape, uint64_t factor, uint64_t start);
void thinning_clear(Thinning *thinning);

/* Shortens the runs, some to nothing, and tells of the first pulse that is lost. */
void thinning_apply(Thinning *thinning, uint64_t *runs, size_t count);

/* Tells of changes that came after the last whole group. */
void thinning_end(const Thinning *thinning);
