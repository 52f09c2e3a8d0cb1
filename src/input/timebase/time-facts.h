/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a reader tells the time base about its ticks. */
#pragma once

#include "input/timebase/sampling.h"

typedef enum {
	TICKS_SUGGEST_RATE, /* a VCD's timescale */
	TICKS_ARE_SAMPLES,  /* the user asked for the file's own rate */
	TICKS_ARE_DIGITS,   /* a CSV's times, which have no rate of their own */
} TickMeaning;

/* What is known about the times, from the file and from the user. */
typedef struct {
	Ratio ticks_per_second;
	TickMeaning meaning;
	uint64_t resolution;    /* of TICKS_ARE_DIGITS: the ticks in the last printed digit */
	uint64_t stated_rate;   /* the clock that the file names, or 0 */
	bool keeps_stated_rate; /* use it as it is, if the times fit it */
	uint64_t forced_rate;   /* or 0 */
	uint64_t downsample;    /* follows the chosen rate; the pipeline fills it in */
	const char *remedies;   /* options besides downsample that make the import smaller */
} TimeFacts;
