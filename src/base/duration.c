/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/duration.h"

#include <glib.h>
#include <math.h>

static const struct {
	const char *spellings;
	double seconds;
} time_units[] = {
	{ "fs|fsec", 1e-15 },
	{ "ps|psec", 1e-12 },
	{ "ns|nsec|nanoseconds?", 1e-9 },
	{ "[u\u00b5\u03bc](s|sec)|microseconds?", 1e-6 },
	{ "ms|msec|milliseconds?", 1e-3 },
	{ "s|secs?|seconds?", 1 },
	{ "mins?|minutes?", 60 },
	{ "h|hrs?|hours?", 3600 },
	{ "d|days?", 86400 },
};

/* 0 if it is no unit of time. */
static double seconds_in(const char *unit)
{
	for (size_t i = 0; i < G_N_ELEMENTS(time_units); i++) {
		g_autofree char *whole = g_strdup_printf("^(%s)$", time_units[i].spellings);

		if (g_regex_match_simple(whole, unit, G_REGEX_CASELESS, 0))
			return time_units[i].seconds;
	}
	return 0;
}

bool duration_read(const char *text, double bare_unit, double *seconds)
{
	g_autoptr(GRegex) syntax = g_regex_new("^\\s*(" DURATION_NUMBER ")\\s*(\\pL*)\\s*$",
	                                       G_REGEX_CASELESS, 0, NULL);
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_regex_match(syntax, valid, 0, &match))
		return false;

	g_autofree char *number = g_strdelimit(g_match_info_fetch(match, 1), ",", '.');
	g_autofree char *unit = g_match_info_fetch(match, 2);
	double unit_seconds = *unit ? seconds_in(unit) : bare_unit;

	*seconds = g_ascii_strtod(number, NULL) * unit_seconds;
	return unit_seconds > 0;
}

/* 30 ns must be 3 samples at 100 MHz, though neither 1e-9 nor the product is exact in binary. */
double duration_in_samples(double seconds, double samplerate)
{
	double samples = seconds * samplerate;

	return fabs(samples - round(samples)) < samples * 1e-14 ? round(samples) : samples;
}

uint64_t duration_in_whole_samples(double seconds, double samplerate)
{
	double samples = ceil(duration_in_samples(seconds, samplerate));

	return samples < 0x1p64 ? (uint64_t)samples : UINT64_MAX;
}
