/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The options that every input has. docs/inputs.md describes them. */
#pragma once

#include "base/options.h"
#include "input/numbers/units.h"

extern const OptionSpec shared_option_specs[];

/* Reads a number and perhaps a unit as a user types them, with a decimal point or comma. */
bool typed_quantity_read(const char *text, Quantity *quantity);

/* A time as the user gave it: a bare count of ticks or samples, or a duration with a unit. */
typedef struct {
	bool is_given;
	uint64_t count;
	Quantity duration; /* if this has a unit, it stands in place of `count` */
} GivenTime;

bool given_time_read(const Options *options, const char *id, GivenTime *time, GError **error);

static inline bool given_time_has_unit(const GivenTime *time)
{
	return unit_is_time(&time->duration.unit);
}

/* To the nearest tick. A bare count is returned as it is. */
uint64_t given_time_ticks(const GivenTime *time, long double ticks_per_second);

typedef struct {
	const char *signals; /* this and `threshold` live as long as the Options */
	GivenTime skip, stop;
	double glitch_seconds; /* 0: not given */
	uint64_t downsample;   /* 0: not given */
	const char *threshold;
	bool thresholds_all; /* one level is given for all, so no analog channel will be left */
	double hysteresis;   /* negative: automatic */
} SharedOptions;

bool shared_options_read(const Options *options, SharedOptions *read, GError **error);
