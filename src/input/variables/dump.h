/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A simulation's dump, whatever its format: its reader declares variables in the hierarchy, begins
 * the dump, and then moves the timeline and puts values by turns.
 */
#pragma once

#include "input/variables/timeline.h"
#include "input/variables/values.h"

typedef struct {
	Pipeline *pipeline;
	DumpOptions options;
	Hierarchy hierarchy;
	Wiring wiring;
	Timeline timeline;
	Values values;
} Dump;

/* It must be cleared even if this fails. */
bool dump_init(Dump *dump, const Options *options, Pipeline *pipeline, GError **error);
void dump_clear(Dump *dump);

/* Chooses, names and declares the channels. The option samplerate_overwrite overrules the rate. */
bool dump_begin(Dump *dump, Ratio ticks_per_second, GError **error);

bool dump_finish(Dump *dump, GError **error);
