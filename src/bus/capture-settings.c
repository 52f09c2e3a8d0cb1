/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/capture-settings.h"

#include <inttypes.h>
#include <math.h>

#include "base/duration.h"
#include "base/error.h"
#include "base/si.h"

/* The search for the nearest rates takes a few milliseconds at most, and is whole up to 1 THz. */
enum { MOST_TRIED_DIVISORS = 1000000 };

void capture_settings_clear(CaptureSettings *settings)
{
	trigger_pattern_clear(&settings->pattern);
}

GVariant *capture_settings_get(const CaptureSettings *settings, uint32_t key)
{
	switch (key) {
	case SR_CONF_LIMIT_SAMPLES:
		return g_variant_new_uint64(settings->limit_samples);
	case SR_CONF_LIMIT_MSEC:
		return g_variant_new_uint64(
			duration_in_whole_samples(settings->limit_seconds, 1000));
	case SR_CONF_LIMIT_FRAMES:
		return g_variant_new_uint64(settings->limit_frames);
	case SR_CONF_SAMPLERATE:
		return g_variant_new_uint64(settings->samplerate);
	case SR_CONF_TRIGGER_PATTERN:
		return g_variant_new_string(trigger_pattern_text(&settings->pattern));
	case SR_CONF_CAPTURE_RATIO:
		return g_variant_new_uint64(settings->capture_ratio);
	default:
		return NULL;
	}
}

static bool set_number(CaptureSettings *settings, uint32_t key, uint64_t number,
                       uint64_t source_rate, GError **error)
{
	switch (key) {
	case SR_CONF_LIMIT_SAMPLES:
		settings->limit_samples = number;
		return true;
	case SR_CONF_LIMIT_MSEC:
		settings->limit_seconds = (double)number / 1000;
		return true;
	case SR_CONF_LIMIT_FRAMES:
		settings->limit_frames = number;
		return true;
	case SR_CONF_SAMPLERATE:
		if (source_rate && !lower_rate_check(number, source_rate, error))
			return false;
		settings->samplerate = number;
		return number || fail(error, ERROR_ARGUMENT, "the rate cannot be 0 Hz");
	case SR_CONF_CAPTURE_RATIO:
		if (number > 100)
			return fail(error, ERROR_ARGUMENT, "the capture ratio must be 0 to 100");
		settings->capture_ratio = number;
		return true;
	default:
		g_assert_not_reached();
	}
}

bool capture_settings_set(CaptureSettings *settings, uint32_t key, GVariant *value,
                          uint64_t source_rate, GError **error)
{
	if (key == SR_CONF_TRIGGER_PATTERN)
		return trigger_pattern_read(&settings->pattern, g_variant_get_string(value, NULL),
		                            source_rate, error);
	return set_number(settings, key, g_variant_get_uint64(value), source_rate, error);
}

uint64_t capture_settings_limit(const CaptureSettings *settings, uint64_t samplerate)
{
	/* Rounded up, since at a low rate a short time would otherwise come to 0. */
	uint64_t by_time = duration_in_whole_samples(settings->limit_seconds, (double)samplerate);

	if (by_time && settings->limit_samples)
		return MIN(by_time, settings->limit_samples);
	return MAX(by_time, settings->limit_samples);
}

typedef struct {
	uint64_t lower, upper;
} Neighbours;

/* The source's own rate is never the lower one, and 1 Hz never the upper. */
static Neighbours nearest_divisors(uint64_t rate, uint64_t source_rate)
{
	Neighbours nearest = { 1, source_rate };

	for (uint64_t small = 2; small <= MOST_TRIED_DIVISORS && small <= source_rate / small;
	     small++) {
		const uint64_t pair[] = { small, source_rate / small };

		for (size_t i = 0; source_rate % small == 0 && i < G_N_ELEMENTS(pair); i++) {
			if (pair[i] < rate)
				nearest.lower = MAX(nearest.lower, pair[i]);
			else
				nearest.upper = MIN(nearest.upper, pair[i]);
		}
	}
	return nearest;
}

bool lower_rate_check(uint64_t rate, uint64_t source_rate, GError **error)
{
	if (rate && source_rate % rate == 0)
		return true;

	Neighbours nearest = nearest_divisors(rate, source_rate);

	return fail(error, ERROR_ARGUMENT,
	            "the rate must divide %s, and %" PRIu64
	            " Hz does not; the nearest that do are %s and %s",
	            si((double)source_rate, "Hz").text, rate, si((double)nearest.lower, "Hz").text,
	            si((double)nearest.upper, "Hz").text);
}
