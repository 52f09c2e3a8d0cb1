/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "hardware/scanaplus/trigger-menus.h"

#include <inttypes.h>

#include "base/si.h"
#include "bus/triggers/pulse-trigger.h"

#define FIRST_WIDTH "< 20 ns"
#define NO_FRAMES "one capture"

bool is_trigger_menu(uint32_t key)
{
	return key == SR_CONF_TRIGGER_SOURCE || key == SR_CONF_PATTERN_MODE ||
	       key == SR_CONF_DATA_SOURCE;
}

static char *frames_entry(uint64_t frames)
{
	return frames ? g_strdup_printf("%" PRIu64 " frame%s", frames, frames > 1 ? "s" : "")
	              : g_strdup(NO_FRAMES);
}

static const char *pulse_text(const Settings *settings)
{
	const TriggerPattern *pattern = &settings->capture.pattern;

	return pattern->kind == &pulse_trigger ? pattern->text : NULL;
}

static const char *chosen_width(const Settings *settings)
{
	if (pulse_text(settings))
		return pulse_trigger_width(pulse_text(settings));
	return settings->menu_width ? settings->menu_width : FIRST_WIDTH;
}

static char *chosen_entry(const Settings *settings, uint32_t key)
{
	if (key == SR_CONF_DATA_SOURCE)
		return frames_entry(settings->capture.limit_frames);
	if (key == SR_CONF_PATTERN_MODE)
		return g_strdup(chosen_width(settings));

	const char *pulse = pulse_text(settings);

	return pulse ? g_strndup(pulse, (size_t)(pulse_trigger_width(pulse) - pulse) - 1)
	             : g_strdup(trigger_pattern_text(&settings->capture.pattern));
}

GVariant *trigger_menu_get(const Settings *settings, uint32_t key)
{
	return g_variant_new_take_string(chosen_entry(settings, key));
}

bool trigger_menu_set(Settings *settings, uint32_t key, GVariant *value, GError **error)
{
	const char *entry = g_variant_get_string(value, NULL);

	if (key == SR_CONF_DATA_SOURCE) {
		settings->capture.limit_frames = g_ascii_strtoull(entry, NULL, 10);
		return true;
	}

	bool is_width = key == SR_CONF_PATTERN_MODE;
	g_autofree char *source =
		is_width ? chosen_entry(settings, SR_CONF_TRIGGER_SOURCE) : g_strdup(entry);
	char *width = g_strdup(is_width ? entry : chosen_width(settings));
	bool is_pulse = g_str_has_suffix(source, " high") || g_str_has_suffix(source, " low");
	g_autofree char *text = g_strjoin(" ", source, is_pulse ? width : NULL, NULL);

	g_free(settings->menu_width);
	settings->menu_width = width;
	return trigger_pattern_read(&settings->capture.pattern, text, SCANAPLUS_SAMPLERATE, error);
}

static void add_sources(GPtrArray *entries)
{
	g_ptr_array_add(entries, g_strdup(PATTERN_NONE));
	g_ptr_array_add(entries, g_strdup(PATTERN_STOP));
	for (int channel = 1; channel <= SCANAPLUS_CHANNELS; channel++) {
		g_ptr_array_add(entries, g_strdup_printf("%d high", channel));
		g_ptr_array_add(entries, g_strdup_printf("%d low", channel));
	}
}

/* 1, 2, 5, 10, 20 and so on. */
static uint64_t next_in_series(uint64_t number)
{
	uint64_t decade = 1;

	while (decade * 10 <= number)
		decade *= 10;
	return number == 2 * decade ? 5 * decade : 2 * number;
}

static void add_widths(GPtrArray *entries, char relation, uint64_t least_ns, uint64_t most_ns)
{
	for (uint64_t ns = least_ns; ns <= most_ns; ns = next_in_series(ns))
		g_ptr_array_add(entries,
		                g_strdup_printf("%c %s", relation, si((double)ns / 1e9, "s").text));
}

GVariant *trigger_menu_list(const Settings *settings, uint32_t key)
{
	g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *chosen = chosen_entry(settings, key);

	if (key == SR_CONF_TRIGGER_SOURCE) {
		add_sources(entries);
	} else if (key == SR_CONF_PATTERN_MODE) {
		add_widths(entries, '<', 20, 10000000);
		add_widths(entries, '>', 1000, 10000000000);
	} else {
		g_ptr_array_add(entries, frames_entry(0));
		for (uint64_t frames = 2; frames <= 1000; frames = next_in_series(frames))
			g_ptr_array_add(entries, frames_entry(frames));
	}
	/* A scan option may have given any value. */
	if (!g_ptr_array_find_with_equal_func(entries, chosen, g_str_equal, NULL))
		g_ptr_array_add(entries, g_steal_pointer(&chosen));
	return g_variant_new_strv((const char *const *)entries->pdata, entries->len);
}
