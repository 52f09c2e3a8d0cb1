/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The options of the VCD input. */
#pragma once

#include "base/options.h"
#include "input/numbers/units.h"
#include "input/timebase/sampling.h"

extern const OptionSpec vcd_option_specs[];

/* A time as the user gave it: in the file's ticks, or with a unit. */
typedef struct {
	bool is_given;
	uint64_t ticks;
	Quantity duration; /* if this has a unit, it counts in place of `ticks` */
} GivenTime;

typedef struct {
	const char *signals; /* lives as long as the Options */
	uint64_t most_channels;
	uint64_t downsample;       /* 0: automatic */
	uint64_t ticks_per_second; /* 0: from the timescale */
	GivenTime skip, stop, compress;
	bool full_names, analog_integers;
} VcdOptions;

bool vcd_options_read(const Options *options, VcdOptions *read, GError **error);

/* To the nearest tick. */
uint64_t given_time_ticks(const GivenTime *time, Ratio ticks_per_second);
