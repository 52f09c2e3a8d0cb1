/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the clock that a writer rounded its times from, such as 62.5 ns printed as whole ns. */
#pragma once

#include "input/timebase/sampling.h"
#include "runs/change-log.h"

typedef struct {
	Ratio ticks_per_second;
	uint64_t tolerance;  /* in ticks: the width of the band around the grid that times lie in */
	uint64_t resolution; /* if not 0, periods that are whole multiples of it are passed over */
} ClockSearch;

/* Whether every change has a step of its own on this clock, counted from the first change. */
bool clock_fits(const ClockSearch *search, ChangeLog *log, uint64_t hertz);

/* A clock of a usual frequency that fits too well to be chance, in hertz; or 0. */
uint64_t clock_find(const ClockSearch *search, ChangeLog *log);
