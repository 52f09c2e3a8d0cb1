/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/loss-watch.h"

#include <inttypes.h>

#include "base/log.h"
#include "base/si.h"

static const char *first_name(const LossWatch *watch, uint64_t channels)
{
	const struct sr_channel *channel =
		g_slist_nth_data((GSList *)watch->channels, (guint)__builtin_ctzll(channels));

	return channel->name;
}

void loss_watch_look_back(LossWatch *watch, const Frames *frames)
{
	uint64_t sample = watch->latest.sample;
	uint64_t channels = watch->latest.channels & watch->shown_channels;

	if (!channels || sample < frames->start || sample >= frames->end)
		return;
	watch->shown_channels = 0;
	log_notice("at %s, pulses shorter than a sample are lost, such as one on channel %s near "
	           "sample %" PRIu64 "; a higher samplerate keeps them",
	           si(watch->samplerate, "Hz").text, first_name(watch, channels),
	           (frames->begun - 1) * frames->length + sample - frames->start);
}

void loss_watch_take(LossWatch *watch, const Frames *frames, LostPulse loss)
{
	uint64_t missed = loss.sample >= frames->end ? loss.channels & watch->trigger_channels : 0;

	watch->latest = loss;
	loss_watch_look_back(watch, frames);
	if (!missed)
		return;
	watch->trigger_channels = 0;
	log_notice("at %s, the trigger has missed a pulse on channel %s that was shorter than a "
	           "sample; a higher samplerate sees it, and so does a triggerpattern",
	           si(watch->samplerate, "Hz").text, first_name(watch, missed));
}
