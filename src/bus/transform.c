/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/transform.h"

#include "base/cpu.h"
#include "base/duration.h"
#include "base/error.h"
#include "base/words.h"
#include "bus/channel-lookup.h"

#define CHANNELS_OPTION                                                                            \
	{                                                                                          \
		"channels", "Channels",                                                            \
			"Only these logic channels, separated by commas; empty for all",           \
			OPTION_TEXT, "", NULL                                                      \
	}

struct Transform {
	bool inverts;
	struct sr_rational factor;
	double glitch_seconds;
	GArray *channels;  /* size_t; NULL for all */
	GByteArray *flips; /* the bits to invert, in as many samples as a vector has bytes */
};

const TransformKind transform_kinds[] = {
	{ "invert", "Invert", "Invert values", (const OptionSpec[]){ CHANNELS_OPTION, { 0 } } },
	{ "deglitch", "Deglitch", "Remove short pulses",
	  (const OptionSpec[]){ { "width", "Width",
	                          "Remove every pulse that is shorter than this time, such as 50ns",
	                          OPTION_TEXT, "", NULL },
	                        CHANNELS_OPTION,
	                        { 0 } } },
	{ 0 },
};

const TransformKind *transform_kind_named(const char *id)
{
	const TransformKind *kind = transform_kinds;

	while (kind->id && g_strcmp0(kind->id, id))
		kind++;
	return kind->id ? kind : NULL;
}

static bool choose_channels(Transform *transform, const char *text, const GSList *channels,
                            GError **error)
{
	g_auto(GStrv) names = g_strsplit(text, ",", 0);

	if (*names && channels)
		transform->channels = g_array_new(FALSE, FALSE, sizeof(size_t));
	for (char **name = names; *name && channels; name++) {
		const struct sr_channel *channel =
			channel_lookup(channels, g_strstrip(*name), error);

		if (!channel)
			return false;
		g_array_append_vals(transform->channels, &(size_t){ (size_t)channel->index }, 1);
	}
	return true;
}

static bool read_width(Transform *transform, const char *text, GError **error)
{
	if (!*text)
		return fail(error, ERROR_ARGUMENT, "it needs a width, as in deglitch:width=50ns");
	return duration_read(text, 0, &transform->glitch_seconds) ||
	       fail(error, ERROR_ARGUMENT, "width=%s is not a time such as 50ns",
	            excerpt_of(text).text);
}

static bool set_up_own(Transform *transform, const TransformKind *kind, GHashTable *given,
                       const GSList *channels, GError **error)
{
	g_autoptr(Options) options = options_new(kind->options, given, error);

	transform->inverts = g_str_equal(kind->id, "invert");
	return options &&
	       choose_channels(transform, options_text(options, "channels"), channels, error) &&
	       (transform->inverts || read_width(transform, options_text(options, "width"), error));
}

static bool set_up_stock(Transform *transform, bool scales, GHashTable *given, GError **error)
{
	GVariant *factor = given && scales ? g_hash_table_lookup(given, "factor") : NULL;

	if (given && g_hash_table_size(given) > (factor != NULL))
		return fail(error, ERROR_ARGUMENT, "it has no option%s",
		            scales ? " but factor" : "s");
	if (factor && g_variant_is_of_type(factor, G_VARIANT_TYPE("(xt)"))) {
		g_variant_get(factor, "(xt)", &transform->factor.p, &transform->factor.q);
		return true;
	}
	return !factor ||
	       (g_variant_is_of_type(factor, G_VARIANT_TYPE_STRING) &&
	        sr_parse_rational(g_variant_get_string(factor, NULL), &transform->factor) ==
	                SR_OK) ||
	       fail(error, ERROR_ARGUMENT, "the factor is not a rational number");
}

Transform *transform_new(const char *id, GHashTable *options, const GSList *channels,
                         GError **error)
{
	g_autoptr(Transform) transform = g_new(Transform, 1);
	const TransformKind *kind = transform_kind_named(id);
	bool scales = g_str_equal(id, "scale");

	*transform = (Transform){ .factor = { 1, 1 }, .flips = g_byte_array_new() };
	if (!kind && !scales && !g_str_equal(id, "nop")) {
		fail(error, ERROR_ARGUMENT,
		     "there is no transform %s; there are deglitch, invert, nop and scale",
		     excerpt_of(id).text);
		return NULL;
	}
	if (kind ? set_up_own(transform, kind, options, channels, error)
	         : set_up_stock(transform, scales, options, error))
		return g_steal_pointer(&transform);
	g_prefix_error(error, "the transform %s: ", id);
	return NULL;
}

void transform_free(Transform *transform)
{
	if (!transform)
		return;
	g_clear_pointer(&transform->channels, g_array_unref);
	g_byte_array_unref(transform->flips);
	g_free(transform);
}

static bool has_channel_of_type(const GSList *channels, int type)
{
	while (channels && ((const struct sr_channel *)channels->data)->type != type)
		channels = channels->next;
	return channels;
}

bool transform_check_effect(const Transform *transform, const GSList *channels, GError **error)
{
	if (transform->inverts && !has_channel_of_type(channels, SR_CHANNEL_LOGIC))
		return fail(error, ERROR_ARGUMENT,
		            "invert needs a logic channel; -T scale:factor=-1 negates analog ones");
	return (uint64_t)transform->factor.p == transform->factor.q ||
	       has_channel_of_type(channels, SR_CHANNEL_ANALOG) ||
	       fail(error, ERROR_ARGUMENT, "scale needs an analog channel, and there is none");
}

bool transform_add_to_request(const Transform *transform, CaptureRequest *request)
{
	if (transform->inverts) {
		request->inverts = true;
		request->inverted_channels = transform->channels;
	}
	if (transform->glitch_seconds <= 0)
		return false;
	request->glitch_seconds = transform->glitch_seconds;
	request->glitch_channels = transform->channels;
	return true;
}

static void make_flips(Transform *transform, size_t unitsize)
{
	const GArray *channels = transform->channels;
	size_t size = unitsize * sizeof(Vector128);
	uint8_t *flips = g_byte_array_set_size(transform->flips, (guint)size)->data;

	memset(flips, channels ? 0 : UINT8_MAX, unitsize);
	for (guint i = 0; channels && i < channels->len; i++) {
		size_t channel = g_array_index(channels, size_t, i);

		if (channel / 8 < unitsize)
			flips[channel / 8] |= (uint8_t)(1 << channel % 8);
	}
	repeat_bytes(flips, unitsize, size);
}

/* In mirrored memory each change shows in every copy, so only the first is to be changed. */
static size_t own_bytes(size_t size, const PacketNote *note)
{
	return note->mirrored_bytes ? MIN(note->mirrored_bytes, size) : size;
}

static void invert_levels(Transform *transform, const struct sr_datafeed_logic *logic,
                          const PacketNote *note)
{
	uint8_t *at = logic->data, *end = at + own_bytes(logic->length, note);
	size_t phase = 0;

	if (transform->flips->len != logic->unitsize * sizeof(Vector128))
		make_flips(transform, logic->unitsize);

	const GByteArray flips = *transform->flips;

	for (Vector128 levels, mask; (size_t)(end - at) >= sizeof(levels); at += sizeof(levels)) {
		memcpy(&levels, at, sizeof(levels));
		memcpy(&mask, flips.data + phase, sizeof(mask));
		levels ^= mask;
		memcpy(at, &levels, sizeof(levels));
		phase = phase + sizeof(mask) < flips.len ? phase + sizeof(mask) : 0;
	}
	while (at < end)
		*at++ ^= flips.data[phase++];
}

/* The values are changed in place, as libsigrok 0.5.2 garbles floats whose scale is not 1. */
static void scale_values(const Transform *transform, const struct sr_datafeed_analog *analog,
                         const PacketNote *note)
{
	double factor = (double)transform->factor.p / (double)transform->factor.q;
	size_t count = own_bytes(analog->num_samples * sizeof(float), note) / sizeof(float);
	float *values = analog->data;

	for (size_t i = 0; factor != 1 && i < count; i++)
		values[i] = (float)(values[i] * factor);
}

void transform_apply(Transform *transform, const struct sr_datafeed_packet *packet,
                     const PacketNote *note)
{
	if (packet->type == SR_DF_LOGIC && transform->inverts)
		invert_levels(transform, packet->payload, note);
	if (packet->type == SR_DF_ANALOG)
		scale_values(transform, packet->payload, note);
}
