/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The options deglitch and downsample, in that order, with notices of what is lost. */
#pragma once

#include "runs/deglitcher.h"
#include "runs/downsampler.h"

/* All zeros lets runs through as they are. */
typedef struct {
	Deglitcher *deglitcher;   /* or NULL */
	Downsampler *downsampler; /* or NULL; with a factor of 1 it takes out the empty runs */
	uint64_t factor;
	bool has_told_of_loss;
} RunFilters;

void run_filters_clear(RunFilters *filters);

RunList run_filters_take(RunFilters *filters, RunList runs);

/* At the end of the samples, or before a gap: gives the runs that the deglitcher holds. */
RunList run_filters_drain(RunFilters *filters);

/* Lets the latest state last to the end of the present group, if that has begun. */
RunList run_filters_complete_group(RunFilters *filters);

/* Tells of changes that came after the last whole sample. */
void run_filters_end(RunFilters *filters);
