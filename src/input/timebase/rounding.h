/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The time base's last resort: a rate that is too low for the exact times. No change is lost, as
 * one that would share a sample with an earlier change waits for the next sample.
 */
#pragma once

#include "base/client-limits.h"
#include "input/timebase/time-facts.h"
#include "runs/change-log.h"

typedef struct {
	const TimeFacts *facts;
	ChangeLog *log;
	const ClientLimits *limits;
	double comfortable_samples, most_samples;
} Rounding;

/*
 * Finds a rate at which the waveform keeps its shape, and says what it costs. A client that holds
 * its samples gets the finest. One that streams them pays for each, and gets the first power of
 * ten.
 */
bool rounding_choose(const Rounding *rounding, Sampling *chosen);
