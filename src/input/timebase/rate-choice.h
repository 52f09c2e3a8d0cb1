/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses the rate at which changes in time become samples. docs/inputs.md has the rules. */
#pragma once

#include "base/client.h"
#include "input/timebase/change-log.h"
#include "input/timebase/sampling.h"

/* An import of up to this size is small enough not to need reducing. */
#define COMFORTABLE_BYTES (UINT64_C(256) << 20)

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

/* The file's own rate, multiplied if that makes it whole. */
Sampling rate_of_ticks(const TimeFacts *facts);

/* Says what it chose, unless that is the file's own rate. */
bool rate_choose(const TimeFacts *facts, ChangeLog *log, size_t sample_bytes,
                 const ClientLimits *limits, Sampling *chosen, GError **error);
