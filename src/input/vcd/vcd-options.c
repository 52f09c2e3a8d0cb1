/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/vcd/vcd-options.h"

#include <math.h>

#include "base/error.h"

/* Times and rates are text: PulseView's number fields end at 2^31, and sigrok-cli reads 1M as 1. */
const OptionSpec vcd_option_specs[] = {
	{ "signals", "Signals",
	  "Only these signals: patterns for their full paths, separated by commas, such as "
	  "top.uart.*,clk,data[0-7]; empty for all",
	  OPTION_TEXT, "", NULL },
	{ "numchannels", "Channel limit (0: all)",
	  "Take no more than this many channels; 0 for all", OPTION_COUNT, "0", NULL },
	{ "skip", "Start at time",
	  "Start at this time, in the file's ticks or with a unit such as 5us; empty or -1 for the "
	  "first timestamp",
	  OPTION_TEXT, "", NULL },
	{ "stop", "Stop at time",
	  "Stop before this time, in the file's ticks or with a unit; empty for the end",
	  OPTION_TEXT, "", NULL },
	{ "downsample", "Downsample by (0: automatic)",
	  "Divide the file's own rate by this; 1 forces that rate, and 0 chooses one that loses "
	  "nothing",
	  OPTION_COUNT, "0", NULL },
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
	{ 0 },
};

static bool read_time(const Options *options, const char *id, GivenTime *time, GError **error)
{
	const char *text = options_text(options, id);
	guint64 ticks;
	Int128 whole;

	*time = (GivenTime){ 0 };
	/* A negative number means "not given" in sigrok, and its master prints -1 as 2^64 - 1. */
	if (!*text || g_ascii_string_to_signed(text, 10, G_MININT64, -1, NULL, NULL))
		return true;
	if (g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &ticks, NULL)) {
		*time = (GivenTime){ .is_given = ticks != G_MAXUINT64, .ticks = ticks };
		return true;
	}
	time->is_given = quantity_read(text, strlen(text), PLAIN_NUMBERS, &time->duration) &&
	                 !time->duration.number.is_negative;
	if (time->is_given && unit_is_time(&time->duration.unit))
		return true;
	if (time->is_given && !time->duration.unit.meaning.quantity &&
	    time->duration.number.exponent >= 0 &&
	    decimal_to_whole(&time->duration.number, 0, &whole) && whole <= UINT64_MAX) {
		time->ticks = (uint64_t)whole;
		return true;
	}
	return fail(error, ERROR_ARGUMENT,
	            "%s=%s is neither a number of ticks nor a time such as 5us", id,
	            excerpt_of(text).text);
}

bool vcd_options_read(const Options *options, VcdOptions *read, GError **error)
{
	int64_t downsample = options_count(options, "downsample");

	*read = (VcdOptions){ .signals = options_text(options, "signals"),
		              .most_channels =
		                      (uint64_t)MAX(0, options_count(options, "numchannels")),
		              .downsample = downsample < 0 ? 1 : (uint64_t)downsample,
		              .full_names = options_is(options, "names", "full"),
		              .analog_integers = options_is(options, "integers", "analog") };
	return read_time(options, "skip", &read->skip, error) &&
	       read_time(options, "stop", &read->stop, error) &&
	       read_time(options, "compress", &read->compress, error) &&
	       rate_option_read("samplerate_overwrite",
	                        options_text(options, "samplerate_overwrite"),
	                        &read->ticks_per_second, error);
}

uint64_t given_time_ticks(const GivenTime *time, Ratio ticks_per_second)
{
	const Quantity *duration = &time->duration;

	if (!unit_is_time(&duration->unit))
		return time->ticks;

	long double ticks = (long double)duration->number.digits * duration->unit.multiple *
	                    ticks_per_second.numerator / ticks_per_second.denominator *
	                    powl(10, duration->number.exponent + duration->unit.scale);

	return ticks < 0x1p64L - 1 ? (uint64_t)roundl(ticks) : UINT64_MAX - 1;
}
