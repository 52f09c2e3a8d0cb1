/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/decoder-inputs.h"

#include "base/error.h"
#include "bus/channel-lookup.h"

/* A file may lack some of its bits, so a channel's place need not be its index. */
static const struct sr_channel *channel_in_place(const GSList *channels, size_t place)
{
	for (const GSList *each = channels; each; each = each->next) {
		const struct sr_channel *channel = each->data;

		if (channel->type == SR_CHANNEL_LOGIC && !place--)
			return channel;
	}
	return NULL;
}

static const DecoderInput *first_missing(const DecoderInput *inputs, size_t count)
{
	bool has_any = false;

	for (size_t i = 0; i < count; i++) {
		if (inputs[i].is_required && !inputs[i].channel)
			return &inputs[i];
		has_any |= inputs[i].channel != NULL;
	}
	return has_any || !count ? NULL : inputs;
}

static void connect_in_order(DecoderInput *inputs, size_t count, const GSList *channels)
{
	for (size_t i = 0; i < count; i++) {
		const struct sr_channel *channel = channel_in_place(channels, i);

		if (channel && channel->enabled)
			inputs[i].channel = channel;
	}
}

bool decoder_inputs_connect(const char *decoder, DecoderInput *inputs, size_t count,
                            const GSList *channels, GError **error)
{
	bool is_in_order = true, has_names = false;

	for (size_t i = 0; i < count; i++) {
		inputs[i].channel = NULL;
		if (!inputs[i].name)
			continue;
		inputs[i].channel = channel_lookup(channels, inputs[i].name, error);
		if (!inputs[i].channel) {
			g_prefix_error(error, "%s:%s: ", decoder, inputs[i].id);
			return false;
		}
		has_names = true;
		is_in_order &= inputs[i].channel == channel_in_place(channels, i);
	}
	/* As in stock, a decoder that lacks a channel reads the first ones. */
	if (is_in_order && first_missing(inputs, count))
		connect_in_order(inputs, count, channels);

	const DecoderInput *missing = first_missing(inputs, count);

	if (!missing)
		return true;

	g_autofree char *choices = channel_lookup_choices(channels);

	return fail(error, ERROR_ARGUMENT, "%s %sneeds %s=CHANNEL; %s", decoder,
	            has_names ? "also " : "", missing->id, choices);
}
