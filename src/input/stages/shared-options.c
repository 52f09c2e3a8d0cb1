/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/stages/shared-options.h"

#include <math.h>

#include "base/duration.h"
#include "base/error.h"

/* Times are text: PulseView's number fields end at 2^31, and sigrok-cli reads 1M as 1. */
const OptionSpec shared_option_specs[] = {
	{ "threshold", "Logic threshold (volts)",
	  "Turn analog channels into logic ones: at one level such as 1.65, at a level for each as "
	  "in CH1=2.5,CH2=600mV, or auto; empty to keep them analog",
	  OPTION_TEXT, "", NULL },
	{ "hysteresis", "Hysteresis (volts)",
	  "The width of the band around the threshold in which the level holds; empty for a tenth "
	  "of the swing",
	  OPTION_TEXT, "", NULL },
	{ "signals", "Signals",
	  "Only these signals: patterns for their names or full paths, separated by commas, such "
	  "as top.uart.*,CH*,data[0-7]; empty for all",
	  OPTION_TEXT, "", NULL },
	{ "deglitch", "Remove pulses shorter than",
	  "Remove every pulse on a logic channel that is shorter than this time, such as 50ns; "
	  "empty to keep all",
	  OPTION_TEXT, "", NULL },
	{ "downsample", "Downsample by (0: automatic)",
	  "Divide the file's own rate by this; 1 forces that rate, and 0 lowers it only where the "
	  "samples would be too many",
	  OPTION_COUNT, "0", NULL },
	{ "skip", "Start at time",
	  "Start at this time, such as 5us, or at this sample (in a simulation, this tick); empty "
	  "or -1 for the first",
	  OPTION_TEXT, "", NULL },
	{ "stop", "Stop at time",
	  "Stop before this time, or before this sample (in a simulation, this tick); empty for "
	  "the end",
	  OPTION_TEXT, "", NULL },
	{ 0 },
};

bool given_time_read(const Options *options, const char *id, GivenTime *time, GError **error)
{
	const char *text = options_text(options, id);
	guint64 count;
	Int128 whole;

	*time = (GivenTime){ 0 };
	/* A negative number means "not given" in sigrok, and its master prints -1 as 2^64 - 1. */
	if (!*text || g_ascii_string_to_signed(text, 10, G_MININT64, -1, NULL, NULL))
		return true;
	if (g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &count, NULL)) {
		*time = (GivenTime){ .is_given = count != G_MAXUINT64, .count = count };
		return true;
	}
	time->is_given =
		typed_quantity_read(text, &time->duration) && !time->duration.number.is_negative;
	if (time->is_given && given_time_has_unit(time))
		return true;
	if (time->is_given && !time->duration.unit.meaning.quantity &&
	    time->duration.number.exponent >= 0 &&
	    decimal_to_whole(&time->duration.number, 0, &whole) && whole <= UINT64_MAX) {
		time->count = (uint64_t)whole;
		return true;
	}
	return fail(error, ERROR_ARGUMENT,
	            "%s=%s is neither a number of ticks nor a time such as 5us; a tick is a "
	            "sample, or a step of a simulation",
	            id, excerpt_of(text).text);
}

uint64_t given_time_ticks(const GivenTime *time, long double ticks_per_second)
{
	const Quantity *duration = &time->duration;

	if (!given_time_has_unit(time))
		return time->count;

	long double ticks = (long double)duration->number.digits * duration->unit.multiple *
	                    ticks_per_second *
	                    powl(10, duration->number.exponent + duration->unit.scale);

	return ticks < 0x1p64L - 1 ? (uint64_t)roundl(ticks) : UINT64_MAX - 1;
}

bool typed_quantity_read(const char *text, Quantity *quantity)
{
	NumberStyle style = { strchr(text, ',') ? ',' : '.', 0 };

	return quantity_read(text, strlen(text), style, quantity);
}

static bool read_hysteresis(const char *text, double *width, GError **error)
{
	Quantity quantity;

	if (!*text)
		return true;
	if (!typed_quantity_read(text, &quantity))
		return fail(error, ERROR_ARGUMENT,
		            "hysteresis=%s is not a level such as 0.2 or 200mV",
		            excerpt_of(text).text);
	*width = quantity_value(&quantity);
	return true;
}

static bool read_glitch_width(const char *text, double *seconds, GError **error)
{
	return !*text || duration_read(text, 0, seconds) ||
	       fail(error, ERROR_ARGUMENT, "deglitch=%s is not a time such as 50ns",
	            excerpt_of(text).text);
}

bool shared_options_read(const Options *options, SharedOptions *read, GError **error)
{
	int64_t downsample = options_count(options, "downsample");
	Quantity level;

	*read = (SharedOptions){ .signals = options_text(options, "signals"),
		                 .downsample = downsample < 0 ? 1 : (uint64_t)downsample,
		                 .threshold = options_text(options, "threshold"),
		                 .hysteresis = -1 };
	read->thresholds_all = typed_quantity_read(read->threshold, &level);
	return given_time_read(options, "skip", &read->skip, error) &&
	       given_time_read(options, "stop", &read->stop, error) &&
	       read_glitch_width(options_text(options, "deglitch"), &read->glitch_seconds, error) &&
	       read_hysteresis(options_text(options, "hysteresis"), &read->hysteresis, error);
}
