/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The options that VCD and FST have besides the shared ones. */
#pragma once

#include "input/stages/shared-options.h"

extern const OptionSpec dump_option_specs[];

typedef struct {
	uint64_t most_channels;
	uint64_t ticks_per_second; /* 0: from the timescale */
	GivenTime compress;
	bool full_names, analog_integers;
	enum { Z_IS_DETECTED, Z_IS_LOW, Z_IS_HIGH } z_level;
} DumpOptions;

bool dump_options_read(const Options *options, DumpOptions *read, GError **error);
