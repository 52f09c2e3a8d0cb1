/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/trigger-pattern.h"

#include <math.h>

#include "base/error.h"
#include "base/si.h"

#define EXAMPLES "write it as in \"3 high < 20ns\" or \"3 low > 1.5ms\", or as \"stop\""

/* A comma is a decimal mark, unless it could as well stand between thousands. */
#define NUMBER "(?:\\d+(?:\\.\\d*|,(?!\\d{3}(?!\\d))\\d+)?|\\.\\d+)(?:e[-+]?\\d+)?"
#define PULSE_SYNTAX                                                                               \
	"^(?<channel>.+?)\\s*(?<level>high|low)\\s*(?<relation>[<>]=?)\\s*"                        \
	"(?<number>" NUMBER ")\\s*(?<unit>\\pL*)$"

/* Far beyond any wait, and few enough that sums of them cannot overflow. */
#define MAX_WIDTH_SAMPLES 1e18

static const struct {
	const char *spellings;
	double seconds;
} time_units[] = {
	{ "ps|psec", 1e-12 },
	{ "ns|nsec|nanoseconds?", 1e-9 },
	{ "[u\u00b5\u03bc](s|sec)|microseconds?", 1e-6 },
	{ "ms|msec|milliseconds?", 1e-3 },
	{ "s|secs?|seconds?", 1 },
	{ "mins?|minutes?", 60 },
	{ "h|hours?", 3600 },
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

/* 30 ns must be 3 samples exactly, though neither 1e-9 nor their product is exact in binary. */
static double without_rounding_error(double samples)
{
	return fabs(samples - round(samples)) < samples * 1e-14 ? round(samples) : samples;
}

static bool set_width(Pulse *pulse, const char *relation, double seconds, uint64_t samplerate,
                      GError **error)
{
	double samples = without_rounding_error(seconds * (double)samplerate);
	bool includes_equal = relation[1] == '=';

	if (samples > MAX_WIDTH_SAMPLES)
		return fail(error, ERROR_ARGUMENT, "has too long a time");
	pulse->is_longer = relation[0] == '>';
	if (pulse->is_longer)
		pulse->samples = (uint64_t)(includes_equal ? fmax(ceil(samples) - 1, 0) : samples);
	else
		pulse->samples = (uint64_t)(includes_equal ? floor(samples) + 1 : ceil(samples));
	if (!pulse->is_longer && pulse->samples <= 1)
		return fail(error, ERROR_ARGUMENT,
		            "can never fire, as the shortest pulse that is seen lasts %s",
		            si(1 / (double)samplerate, "s").text);
	return true;
}

static bool read_pulse(TriggerPattern *pattern, const char *text, uint64_t samplerate,
                       GError **error)
{
	g_autoptr(GRegex) syntax = g_regex_new(PULSE_SYNTAX, G_REGEX_CASELESS, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_regex_match(syntax, text, 0, &match))
		return fail(error, ERROR_ARGUMENT,
		            "is not a channel, high or low, < or >, and a time");

	g_autofree char *level = g_match_info_fetch_named(match, "level");
	g_autofree char *relation = g_match_info_fetch_named(match, "relation");
	g_autofree char *number = g_strdelimit(g_match_info_fetch_named(match, "number"), ",", '.');
	g_autofree char *unit = g_match_info_fetch_named(match, "unit");
	double unit_seconds = seconds_in(unit);

	if (!unit_seconds)
		return fail(error, ERROR_ARGUMENT,
		            "needs ns, us, ms, s, min or h after its number");
	pattern->kind = PATTERN_IS_PULSE;
	pattern->pulse.is_high = !g_ascii_strcasecmp(level, "high");
	pattern->channel_name = g_match_info_fetch_named(match, "channel");
	pattern->source =
		g_strconcat(pattern->channel_name, pattern->pulse.is_high ? " high" : " low", NULL);
	pattern->width = g_strjoin(" ", relation, number, unit, NULL);
	return set_width(&pattern->pulse, relation, g_ascii_strtod(number, NULL) * unit_seconds,
	                 samplerate, error);
}

bool trigger_pattern_read(TriggerPattern *pattern, const char *text, uint64_t samplerate,
                          GError **error)
{
	g_autofree char *trimmed = g_strstrip(g_utf8_make_valid(text, -1));
	g_autoptr(GError) fault = NULL;
	TriggerPattern result = { PATTERN_IS_NONE };

	if (!g_ascii_strcasecmp(trimmed, PATTERN_STOP)) {
		result.kind = PATTERN_IS_STOP;
	} else if (*trimmed && g_ascii_strcasecmp(trimmed, PATTERN_NONE) != 0 &&
	           !read_pulse(&result, trimmed, samplerate, &fault)) {
		trigger_pattern_clear(&result);
		return fail(error, ERROR_ARGUMENT, "the trigger pattern %s %s; " EXAMPLES,
		            excerpt_of(trimmed).text, fault->message);
	}
	trigger_pattern_clear(pattern);
	*pattern = result;
	return true;
}

void trigger_pattern_clear(TriggerPattern *pattern)
{
	g_free(pattern->channel_name);
	g_free(pattern->source);
	g_free(pattern->width);
	*pattern = (TriggerPattern){ PATTERN_IS_NONE };
}

char *trigger_pattern_text(const TriggerPattern *pattern)
{
	if (pattern->kind == PATTERN_IS_PULSE)
		return g_strjoin(" ", pattern->source, pattern->width, NULL);
	return g_strdup(pattern->kind == PATTERN_IS_STOP ? PATTERN_STOP : PATTERN_NONE);
}

/* How well a name fits a channel; 0 if not at all. Channels are numbered from 1. */
static int name_fit(const char *name, const struct sr_channel *channel)
{
	g_autofree char *by_number = g_strdup_printf("^(ch|channel)?\\s*%d$", channel->index + 1);

	if (g_str_equal(name, channel->name))
		return 3;
	if (!g_ascii_strcasecmp(name, channel->name))
		return 2;
	return g_regex_match_simple(by_number, name, G_REGEX_CASELESS, 0);
}

bool trigger_pattern_pulse(const TriggerPattern *pattern, const GSList *channels, Pulse *pulse,
                           GError **error)
{
	g_autoptr(GString) names = g_string_new(NULL);
	int best_fit = 0, equals = 0;

	*pulse = pattern->pulse;
	for (const GSList *each = channels; each; each = each->next) {
		const struct sr_channel *channel = each->data;
		int fit = name_fit(pattern->channel_name, channel);

		g_string_append_printf(names, "%s%s", names->len ? ", " : "", channel->name);
		equals += fit == best_fit;
		if (fit > best_fit) {
			best_fit = fit;
			equals = 1;
			pulse->channel = UINT64_C(1) << channel->index;
		}
	}
	if (best_fit && equals == 1)
		return true;
	return fail(error, ERROR_ARGUMENT,
	            "the trigger pattern's channel %s is %s of %s; " EXAMPLES,
	            excerpt_of(pattern->channel_name).text, best_fit ? "more than one" : "none",
	            names->str);
}
