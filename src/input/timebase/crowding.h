/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a rate that is too low for the exact times would do to changes that lie close together. */
#pragma once

#include "input/timebase/change-log.h"
#include "input/timebase/sampling.h"

/* A change that would share a sample with an earlier one waits for the next, but no longer than
 * this. */
enum { MOST_DELAY_SAMPLES = 16 };

typedef struct {
	uint64_t longest_delay;  /* in samples */
	uint64_t widened_pulses; /* that are shorter than the one sample which they get */
} Crowding;

/* Whether the waveform keeps its shape: all delays are short, and few pulses are widened. */
bool crowding_is_harmless(ChangeLog *log, const Sampling *sampling, Crowding *crowding);
