/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/gate/loss-watch.h"

#include <inttypes.h>

#include "base/log.h"
#include "base/si.h"

void loss_watch_init(LossWatch *watch, const SampleShape *shape, const GSList *channels,
                     double samplerate)
{
	*watch = (LossWatch){ .channels = channels,
		              .samplerate = samplerate,
		              .words = shape_logic_words(shape),
		              .enabled = g_new0(uint64_t, shape_logic_words(shape)) };
	for (; channels; channels = channels->next) {
		const struct sr_channel *channel = channels->data;

		if (channel->enabled && channel->type == SR_CHANNEL_LOGIC)
			watch->enabled[channel->index / 64] |= UINT64_C(1) << channel->index % 64;
	}
}

void loss_watch_clear(LossWatch *watch)
{
	g_clear_pointer(&watch->enabled, g_free);
}

/* A file may lack some bits, so a channel's place in the list need not be its index. */
static const char *name_of(const LossWatch *watch, size_t index)
{
	const GSList *each = watch->channels;

	while ((size_t)((const struct sr_channel *)each->data)->index != index)
		each = each->next;
	return ((const struct sr_channel *)each->data)->name;
}

void loss_watch_look_back(LossWatch *watch, const Frames *frames)
{
	uint64_t sample = watch->sample;

	if (!watch->enabled || !watch->has_loss || sample < frames->start || sample >= frames->end)
		return;
	loss_watch_clear(watch);
	log_notice("at %s, pulses shorter than a sample are lost, such as one on channel %s near "
	           "sample %" PRIu64 "; a higher samplerate keeps them",
	           si(watch->samplerate, "Hz").text, name_of(watch, watch->channel),
	           frames->samples_sent + sample - frames->position);
}

static void watch_trigger(LossWatch *watch, LostPulse loss)
{
	for (size_t i = 0; watch->trigger_channels && i < watch->trigger_channels->count; i++) {
		size_t channel = watch->trigger_channels->channels[i];

		if (!(loss.channels[channel / 64] >> channel % 64 & 1))
			continue;
		watch->trigger_channels = NULL;
		log_notice(
			"at %s, the trigger has missed a pulse on channel %s that was shorter "
			"than a sample; a higher samplerate sees it, and so does a triggerpattern",
			si(watch->samplerate, "Hz").text, name_of(watch, channel));
	}
}

void loss_watch_take(LossWatch *watch, const Frames *frames, LostPulse loss)
{
	for (size_t i = 0; watch->enabled && i < watch->words; i++) {
		uint64_t shown = loss.channels[i] & watch->enabled[i];

		if (!shown)
			continue;
		watch->has_loss = true;
		watch->sample = loss.sample;
		watch->channel = 64 * i + (size_t)__builtin_ctzll(shown);
		loss_watch_look_back(watch, frames);
		break;
	}
	if (loss.sample >= frames->end)
		watch_trigger(watch, loss);
}
