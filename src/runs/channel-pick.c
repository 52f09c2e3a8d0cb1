/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "runs/channel-pick.h"

#include "base/words.h"

static size_t place_of(const ChannelPick *pick, size_t channel)
{
	size_t place = 0;

	while (place < pick->count && pick->channels[place] != channel)
		place++;
	return place;
}

bool channel_pick_add(ChannelPick *pick, size_t channel)
{
	size_t place = place_of(pick, channel);

	if (place == MOST_PICKED_CHANNELS)
		return false;
	pick->channels[place] = channel;
	pick->count = MAX(pick->count, place + 1);
	pick->is_packed |= channel >= MOST_PICKED_CHANNELS;
	pick->mask = pick->is_packed ? low_bits(pick->count) : pick->mask | UINT64_C(1) << channel;
	return true;
}

bool channel_pick_has(const ChannelPick *pick, size_t channel)
{
	return place_of(pick, channel) < pick->count;
}

uint64_t channel_pick_mask(const ChannelPick *pick, size_t channel)
{
	return UINT64_C(1) << (pick->is_packed ? place_of(pick, channel) : channel);
}

uint64_t channel_pick_levels(const ChannelPick *pick, const void *sample, size_t size)
{
	const uint8_t *bytes = sample;
	uint64_t levels = 0;

	if (!pick->is_packed) {
		for (size_t i = 0; i < MIN(size, sizeof(levels)); i++)
			levels |= (uint64_t)bytes[i] << 8 * i;
		return levels & pick->mask;
	}
	for (size_t i = 0; i < pick->count; i++) {
		size_t channel = pick->channels[i];

		if (channel / 8 < size)
			levels |= (uint64_t)(bytes[channel / 8] >> channel % 8 & 1) << i;
	}
	return levels;
}

const NarrowRun *channel_pick_runs(const ChannelPick *pick, const SampleShape *shape,
                                   const uint64_t *runs, size_t count, GArray *room)
{
	if (shape_run_words(shape) == NARROW_RUN_WORDS && !pick->is_packed)
		return (const NarrowRun *)runs;

	NarrowRun *narrow = (void *)g_array_set_size(room, (guint)count)->data;

	for (size_t i = 0; i < count; i++, runs += shape_run_words(shape))
		narrow[i] =
			(NarrowRun){ runs[RUN_LENGTH], channel_pick_levels(pick, runs + RUN_STATE,
			                                                   shape_unitsize(shape)) };
	return narrow;
}
