/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/csv/csv-style.h"

#include "base/error.h"
#include "base/log.h"

const OptionSpec csv_style_specs[] = {
	{ "gnuplot", "Gnuplot script", "Also write a gnuplot script for the data to this file",
	  OPTION_TEXT, "", NULL },
	{ "scale", "Stack the plots",
	  "Scale each channel to a lane of its own in the gnuplot script", OPTION_FLAG, "true",
	  NULL },
	{ "value", "Column separator", "The text between columns", OPTION_TEXT, ",", NULL },
	{ "record", "Row end", "The text after each row", OPTION_TEXT, "\n", NULL },
	{ "frame", "Frame separator", "The text before each frame of an oscilloscope", OPTION_TEXT,
	  "\n", NULL },
	{ "comment", "Comments start with", "The text that starts a comment line", OPTION_TEXT, ";",
	  NULL },
	{ "header", "Header comment",
	  "Start with comments that give the channels' names and the rate", OPTION_FLAG, "true",
	  NULL },
	{ "label", "Column labels",
	  "Head each column with its unit, with its channel's name, or not at all",
	  OPTION_OPEN_CHOICE, "units", (const char *const[]){ "units", "channel", "off", NULL } },
	{ "time", "Time column", "Start each row with its time", OPTION_FLAG, "false", NULL },
	{ "trigger", "Trigger column", "End each row with 1 at the trigger point, and otherwise 0",
	  OPTION_FLAG, "false", NULL },
	{ "dedup", "Changes only", "Leave out rows that are like the one before, except the last",
	  OPTION_FLAG, "false", NULL },
	{ 0 },
};

bool csv_style_read(const Options *options, CsvStyle *style, GError **error)
{
	*style = (CsvStyle){
		.separator = options_text(options, "value"),
		.record_end = options_text(options, "record"),
		.frame_start = options_text(options, "frame"),
		.comment_leader = options_text(options, "comment"),
		.gnuplot_path = options_text(options, "gnuplot"),
		.label = options_is(options, "label", "units") ? LABEL_UNITS
		         : options_is(options, "label", "off") ? LABEL_OFF
		                                               : LABEL_CHANNEL,
		.has_header = options_flag(options, "header"),
		.has_time = options_flag(options, "time"),
		.has_trigger = options_flag(options, "trigger"),
		.dedups = options_flag(options, "dedup"),
		.scales_plot = options_flag(options, "scale"),
	};
	if (style->dedups && !style->has_time) {
		log_notice("rows without their repeats mean nothing without their times, so "
		           "dedup=true adds the time column (time=true)");
		style->has_time = true;
	}
	return !*style->gnuplot_path || strlen(style->separator) == 1 ||
	       fail(error, ERROR_ARGUMENT, "gnuplot needs a column separator of one character");
}

TimeColumn csv_time_column(uint64_t samplerate)
{
	static const char *const units[][2] = {
		{ "samples", "samples" }, { "milliseconds", "ms" }, { "microseconds", "us" },
		{ "nanoseconds", "ns" },  { "picoseconds", "ps" },  { "femtoseconds", "fs" }
	};
	unsigned unit = 0;

	while (unit < G_N_ELEMENTS(units) && power_of_ten(3 * unit) < samplerate)
		unit++;
	if (unit == 0 || unit == G_N_ELEMENTS(units))
		return (TimeColumn){ units[0][0], units[0][1], 0, sample_clock(1, 1) };

	unsigned exponent = sample_clock_exponent(samplerate, 3 * unit, 3 * unit + 3);

	/* A period that no decimal ends gets three. */
	if (power_of_ten(exponent) % samplerate)
		exponent = 3 * unit + 3;
	return (TimeColumn){ units[unit][0], units[unit][1], exponent - 3 * unit,
		             sample_clock(power_of_ten(exponent), samplerate) };
}
