/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "hardware/scanaplus/settings.h"

#include <math.h>

#include "base/error.h"
#include "hardware/scanaplus/samplerates.h"

#define MIB(count) ((uint64_t)(count) << 20)
#define READ_WRITE (SR_CONF_GET | SR_CONF_SET)
#define CHOICE (SR_CONF_GET | SR_CONF_SET | SR_CONF_LIST)

/* The clients print a threshold to one decimal, and what they print must be accepted. */
#define THRESHOLD_TOLERANCE 0.051

enum { GROUP_1_4, GROUP_5_9, MIN_BUFFER_SIZE = 4096 };

static const struct {
	double volts;
	uint8_t code;
} thresholds[] = { { 0.6, 0x2e }, { 0.75, 0x39 }, { 0.9, 0x45 }, { 1.4, 0x6c }, { 1.65, 0x7f } };

static const char *const couplings[] = { "single-ended", "diff-5-6", "diff-7-8", "diff-both" };
static const uint8_t coupling_bits[] = { 0, DIFFERENTIAL_5_6, DIFFERENTIAL_7_8,
	                                 DIFFERENTIAL_5_6 | DIFFERENTIAL_7_8 };

void settings_init(Settings *settings)
{
	size_t highest = G_N_ELEMENTS(thresholds) - 1;

	*settings = (Settings){ .capture.samplerate = SCANAPLUS_SAMPLERATE,
		                .buffer_size = MIB(256),
		                .thresholds = { highest, highest } };
}

void settings_clear(Settings *settings)
{
	g_clear_pointer(&settings->recording_path, g_free);
	g_clear_pointer(&settings->menu_width, g_free);
	capture_settings_clear(&settings->capture);
}

const DriverSetting *settings_offered(int group)
{
	static const DriverSetting device[] = {
		/* See trigger-menus.h. */
		{ SR_CONF_TRIGGER_SOURCE, CHOICE, true },
		{ SR_CONF_PATTERN_MODE, CHOICE, true },
		{ SR_CONF_DATA_SOURCE, CHOICE, true },

		{ SR_CONF_CONN, SR_CONF_GET, false },
		{ SR_CONF_CONTINUOUS, SR_CONF_GET, false },
		{ SR_CONF_LIMIT_SAMPLES, READ_WRITE, false },
		{ SR_CONF_LIMIT_MSEC, READ_WRITE, false },
		{ SR_CONF_LIMIT_FRAMES, READ_WRITE, false },
		{ SR_CONF_SAMPLERATE, CHOICE, false },
		{ SR_CONF_TRIGGER_MATCH, SR_CONF_LIST, false },
		{ SR_CONF_TRIGGER_PATTERN, READ_WRITE, false },
		{ SR_CONF_CAPTURE_RATIO, READ_WRITE, false },
		{ SR_CONF_VOLTAGE_THRESHOLD, CHOICE, false },
		{ SR_CONF_BUFFERSIZE, CHOICE, false },
		{ SR_CONF_CAPTUREFILE, READ_WRITE, false },
		{ 0 },
	};
	static const DriverSetting groups[SCANAPLUS_GROUPS][3] = {
		[GROUP_1_4] = { { SR_CONF_VOLTAGE_THRESHOLD, CHOICE, false } },
		[GROUP_5_9] = { { SR_CONF_VOLTAGE_THRESHOLD, CHOICE, false },
		                { SR_CONF_COUPLING, CHOICE, false } },
	};

	return group == WHOLE_DEVICE ? device : groups[group];
}

static GVariant *threshold_value(size_t position)
{
	return g_variant_new("(dd)", thresholds[position].volts, thresholds[position].volts);
}

GVariant *settings_get(const Settings *settings, int group, uint32_t key)
{
	switch (key) {
	case SR_CONF_CONTINUOUS:
		return g_variant_new_boolean(
			!capture_settings_limit(&settings->capture, settings->capture.samplerate));
	case SR_CONF_VOLTAGE_THRESHOLD:
		return threshold_value(
			settings->thresholds[group == WHOLE_DEVICE ? GROUP_1_4 : group]);
	case SR_CONF_COUPLING:
		return g_variant_new_string(couplings[settings->coupling]);
	case SR_CONF_BUFFERSIZE:
		return g_variant_new_uint64(settings->buffer_size);
	case SR_CONF_CAPTUREFILE:
		return g_variant_new_string(settings->recording_path ? settings->recording_path
		                                                     : "");
	default:
		return capture_settings_get(&settings->capture, key);
	}
}

static bool set_threshold(Settings *settings, int group, GVariant *value, GError **error)
{
	double low, high;

	g_variant_get(value, "(dd)", &low, &high);
	for (size_t i = 0; i < G_N_ELEMENTS(thresholds); i++) {
		if (!(fabs(low - thresholds[i].volts) < THRESHOLD_TOLERANCE &&
		      fabs(high - thresholds[i].volts) < THRESHOLD_TOLERANCE))
			continue;
		for (int each = 0; each < SCANAPLUS_GROUPS; each++)
			if (group == each || group == WHOLE_DEVICE)
				settings->thresholds[each] = i;
		return true;
	}
	return fail(error, ERROR_ARGUMENT,
	            "the threshold must be 0.6-0.6, 0.75-0.75, 0.9-0.9, 1.4-1.4 or 1.65-1.65");
}

static bool set_coupling(Settings *settings, const char *name, GError **error)
{
	for (size_t i = 0; i < G_N_ELEMENTS(couplings); i++) {
		if (g_str_equal(name, couplings[i])) {
			settings->coupling = i;
			return true;
		}
	}
	return fail(error, ERROR_ARGUMENT,
	            "the coupling must be single-ended, diff-5-6, diff-7-8 or diff-both");
}

static bool set_buffer_size(Settings *settings, uint64_t size, GError **error)
{
	if (size < MIN_BUFFER_SIZE)
		return fail(error, ERROR_ARGUMENT, "the buffer needs %d bytes or more",
		            MIN_BUFFER_SIZE);
	settings->buffer_size = size;
	return true;
}

bool settings_set(Settings *settings, int group, uint32_t key, GVariant *value, GError **error)
{
	switch (key) {
	case SR_CONF_VOLTAGE_THRESHOLD:
		return set_threshold(settings, group, value, error);
	case SR_CONF_COUPLING:
		return set_coupling(settings, g_variant_get_string(value, NULL), error);
	case SR_CONF_BUFFERSIZE:
		return set_buffer_size(settings, g_variant_get_uint64(value), error);
	case SR_CONF_CAPTUREFILE:
		g_clear_pointer(&settings->recording_path, g_free);
		if (*g_variant_get_string(value, NULL))
			settings->recording_path = g_variant_dup_string(value, NULL);
		return true;
	default:
		return capture_settings_set(&settings->capture, key, value, SCANAPLUS_SAMPLERATE,
		                            error);
	}
}

#define FIXED_ARRAY(type, array)                                                                   \
	g_variant_new_fixed_array(type, array, G_N_ELEMENTS(array), sizeof((array)[0]))

GVariant *settings_list(const Settings *settings, uint32_t key)
{
	static const uint64_t buffer_sizes[] = { MIB(16), MIB(64), MIB(256), MIB(1024), MIB(4096) };
	static const int32_t matches[] = { SR_TRIGGER_ZERO, SR_TRIGGER_ONE, SR_TRIGGER_RISING,
		                           SR_TRIGGER_FALLING, SR_TRIGGER_EDGE };
	GVariant *levels[G_N_ELEMENTS(thresholds)];

	switch (key) {
	case SR_CONF_SAMPLERATE:
		return samplerate_list(settings->capture.samplerate);
	case SR_CONF_TRIGGER_MATCH:
		return FIXED_ARRAY(G_VARIANT_TYPE_INT32, matches);
	case SR_CONF_BUFFERSIZE:
		return FIXED_ARRAY(G_VARIANT_TYPE_UINT64, buffer_sizes);
	case SR_CONF_COUPLING:
		return g_variant_new_strv(couplings, G_N_ELEMENTS(couplings));
	case SR_CONF_VOLTAGE_THRESHOLD:
		for (size_t i = 0; i < G_N_ELEMENTS(levels); i++)
			levels[i] = threshold_value(i);
		return g_variant_new_array(NULL, levels, G_N_ELEMENTS(levels));
	default:
		g_assert_not_reached();
	}
}

InputSetup settings_input_setup(const Settings *settings)
{
	return (InputSetup){ { thresholds[settings->thresholds[GROUP_1_4]].code,
		               thresholds[settings->thresholds[GROUP_5_9]].code },
		             coupling_bits[settings->coupling] };
}
