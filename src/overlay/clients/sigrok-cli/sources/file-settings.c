/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/sources/file-settings.h"

#include "base/duration.h"
#include "base/error.h"
#include "bus/channel-lookup.h"

/* libsigrok lets a number overflow and cuts 0.5 down to 0, which would mean no limit. */
static bool read_number(const char *text, uint64_t *number)
{
	char *suffix;
	double digits = g_ascii_strtod(text, &suffix);
	g_autofree char *one = g_strconcat("1", suffix, NULL);
	uint64_t factor;

	return g_ascii_isdigit(*text) && sr_parse_sizestring(text, number) == SR_OK &&
	       sr_parse_sizestring(one, &factor) == SR_OK && digits * (double)factor < 0x1p63 &&
	       (*number || digits == 0);
}

/* `said` is how the user has named the setting. */
static bool set_from_text(CaptureSettings *settings, uint32_t key, const char *said,
                          const char *text, GError **error)
{
	uint64_t number = 0;

	if (key != SR_CONF_TRIGGER_PATTERN && !read_number(text, &number))
		return fail(error, ERROR_ARGUMENT,
		            "%s needs a number such as 500 or 2M, and not %s", said,
		            excerpt_of(text).text);

	g_autoptr(GVariant) value =
		g_variant_ref_sink(key == SR_CONF_TRIGGER_PATTERN
	                                   ? g_variant_new_take_string(g_utf8_make_valid(text, -1))
	                                   : g_variant_new_uint64(number));

	return capture_settings_set(settings, key, value, 0, error);
}

static bool read_setting(CaptureSettings *settings, const char *word, GError **error)
{
	g_auto(GStrv) parts = g_strsplit(word, "=", 2);
	const struct sr_key_info *key = sr_key_info_name_get(SR_KEY_CONFIG, parts[0]);
	g_autoptr(GVariant) present = key ? capture_settings_get(settings, key->key) : NULL;

	if (!present)
		return fail(error, ERROR_ARGUMENT,
		            "a file has no setting %s; --config takes triggerpattern, "
		            "captureratio, samplerate, limit_samples, limit_time and limit_frames, "
		            "and the options of its format go after -I",
		            excerpt_of(parts[0]).text);
	if (!parts[1])
		return fail(error, ERROR_ARGUMENT, "the setting %s needs a value", parts[0]);
	return set_from_text(settings, key->key, parts[0], parts[1], error);
}

static bool read_time(const char *text, double *seconds, GError **error)
{
	return (duration_read(text, 1e-3, seconds) && *seconds > 0) ||
	       fail(error, ERROR_ARGUMENT,
	            "--time needs a time such as 100ms, 1.5s, 2min or 8h, and not %s",
	            excerpt_of(text).text);
}

bool file_settings_read(const CliJob *job, CaptureSettings *settings, GError **error)
{
	if (job->channel_group)
		return fail(error, ERROR_ARGUMENT,
		            "-g does not work on a file; -C chooses channels");
	for (char **config = job->configs; *config; config++) {
		g_auto(GStrv) words = g_strsplit(*config, ":", 0);

		for (char **word = words; *word; word++)
			if (**word && !read_setting(settings, *word, error))
				return false;
	}
	return (!job->time || read_time(job->time, &settings->limit_seconds, error)) &&
	       (!job->samples ||
	        set_from_text(settings, SR_CONF_LIMIT_SAMPLES, "--samples", job->samples, error)) &&
	       (!job->frames ||
	        set_from_text(settings, SR_CONF_LIMIT_FRAMES, "--frames", job->frames, error));
}

static bool add_matches(struct sr_trigger *trigger, const char *word, const GSList *channels,
                        GError **error)
{
	static const char letters[] = "01rfe";
	static const int matches[] = { SR_TRIGGER_ZERO, SR_TRIGGER_ONE, SR_TRIGGER_RISING,
		                       SR_TRIGGER_FALLING, SR_TRIGGER_EDGE };
	const char *equals = strrchr(word, '=');

	if (!equals || !equals[1] || equals[1 + strspn(equals + 1, letters)])
		return fail(error, ERROR_ARGUMENT,
		            "%s is not a channel, = and one of 0, 1, r, f and e",
		            excerpt_of(word).text);

	g_autofree char *name = g_strndup(word, (size_t)(equals - word));
	const struct sr_channel *channel = channel_lookup(channels, g_strstrip(name), error);

	if (!channel)
		return false;
	if (!channel->enabled)
		return fail(error, ERROR_ARGUMENT, "the channel %s is not among those of -C",
		            excerpt_of(name).text);
	for (guint i = 0; equals[1 + i]; i++) {
		struct sr_trigger_stage *stage = g_slist_nth_data(trigger->stages, i);

		sr_trigger_match_add(stage ? stage : sr_trigger_stage_add(trigger),
		                     (struct sr_channel *)channel,
		                     matches[strchr(letters, equals[1 + i]) - letters], 0);
	}
	return true;
}

struct sr_trigger *file_trigger_read(const char *text, const GSList *channels, GError **error)
{
	struct sr_trigger *trigger = sr_trigger_new(NULL);
	g_auto(GStrv) words = g_strsplit(text, ",", 0);

	for (char **word = words; *word; word++) {
		if (!add_matches(trigger, g_strstrip(*word), channels, error)) {
			g_prefix_error(error, "-t: ");
			sr_trigger_free(trigger);
			return NULL;
		}
	}
	return trigger;
}
