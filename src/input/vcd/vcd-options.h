/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The options of the VCD input. */
#pragma once

#include "input/stages/shared-options.h"

extern const OptionSpec vcd_option_specs[];

typedef struct {
	uint64_t most_channels;
	uint64_t ticks_per_second; /* 0: from the timescale */
	GivenTime compress;
	bool full_names, analog_integers;
} VcdOptions;

bool vcd_options_read(const Options *options, VcdOptions *read, GError **error);
