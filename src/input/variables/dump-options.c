/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/variables/dump-options.h"

/* Times and rates are text: PulseView's number fields end at 2^31, and sigrok-cli reads 1M as 1. */
const OptionSpec dump_option_specs[] = {
	{ "numchannels", "Channel limit (0: all)",
	  "Take no more than this many channels; 0 for all", OPTION_COUNT, "0", NULL },
	{ "compress", "Shorten gaps to (ticks, or 1ms)",
	  "Cut each gap between timestamps to this many ticks (samples, with downsample), or to a "
	  "time with a unit; empty or 0 keeps the gaps",
	  OPTION_TEXT, "", NULL },
	{ "samplerate_overwrite", "Ticks per second",
	  "Use this rate in place of the file's timescale; empty or 0 keeps the timescale",
	  OPTION_TEXT, "", NULL },
	{ "names", "Channel names", "Name channels as briefly as is unique, or by their full paths",
	  OPTION_TEXT, "short", (const char *const[]){ "short", "full", NULL } },
	{ "integers", "Show integers as",
	  "Show an integer variable as its bits, or as one analog channel", OPTION_TEXT, "logic",
	  (const char *const[]){ "logic", "analog", NULL } },
	{ "z_level", "Floating wires (z) are",
	  "The level of a wire that nothing drives; auto makes it high on wires that only go "
	  "between 0 "
	  "and z, as on I2C, and low on all others",
	  OPTION_TEXT, "auto", (const char *const[]){ "auto", "low", "high", NULL } },
	{ 0 },
};

bool dump_options_read(const Options *options, DumpOptions *read, GError **error)
{
	*read = (DumpOptions){ .most_channels =
		                       (uint64_t)MAX(0, options_count(options, "numchannels")),
		               .full_names = options_is(options, "names", "full"),
		               .analog_integers = options_is(options, "integers", "analog"),
		               .z_level = options_is(options, "z_level", "high")  ? Z_IS_HIGH
		                          : options_is(options, "z_level", "low") ? Z_IS_LOW
		                                                                  : Z_IS_DETECTED };
	return given_time_read(options, "compress", &read->compress, error) &&
	       rate_option_read("samplerate_overwrite",
	                        options_text(options, "samplerate_overwrite"),
	                        &read->ticks_per_second, error);
}
