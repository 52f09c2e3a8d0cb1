/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/triggers/stage-trigger.h"

#include "base/error.h"

static bool pick_channel(ChannelPick *pick, const struct sr_trigger_match *match, GError **error)
{
	const struct sr_channel *channel = match->channel;

	if (!channel || channel->type != SR_CHANNEL_LOGIC || match->match < SR_TRIGGER_ZERO ||
	    match->match > SR_TRIGGER_EDGE)
		return fail(error, ERROR_ARGUMENT,
		            "a trigger can only match 0, 1, r, f or e on a logic channel");
	return !channel->enabled || channel_pick_add(pick, (size_t)channel->index) ||
	       fail(error, ERROR_ARGUMENT, "a trigger can look at %d channels at most",
	            MOST_PICKED_CHANNELS);
}

static void add_match(TriggerStage *stage, const ChannelPick *pick,
                      const struct sr_trigger_match *match)
{
	int kind = match->match;
	/* PulseView keeps the match of a channel that was switched off, and sigrok ignores it. */
	uint64_t bit = match->channel->enabled
	                       ? channel_pick_mask(pick, (size_t)match->channel->index)
	                       : 0;

	if (kind == SR_TRIGGER_ONE || kind == SR_TRIGGER_RISING)
		stage->high |= bit;
	if (kind == SR_TRIGGER_ZERO || kind == SR_TRIGGER_FALLING)
		stage->low |= bit;
	if (kind != SR_TRIGGER_ONE && kind != SR_TRIGGER_ZERO)
		stage->changed |= bit;
}

static bool add_stage(StageTrigger *trigger, const struct sr_trigger_stage *stage, GError **error)
{
	if (trigger->stage_count == MAX_TRIGGER_STAGES)
		return fail(error, ERROR_ARGUMENT, "a trigger can have %d stages at most",
		            MAX_TRIGGER_STAGES);
	if (!stage->matches)
		return fail(error, ERROR_ARGUMENT, "trigger stage %d matches nothing",
		            stage->stage);

	TriggerStage *masks = &trigger->stages[trigger->stage_count++];

	for (GSList *match = stage->matches; match; match = match->next)
		add_match(masks, &trigger->pick, match->data);
	return true;
}

bool stage_trigger_init(StageTrigger *trigger, const struct sr_trigger *description, GError **error)
{
	*trigger = (StageTrigger){ 0 };
	if (!description)
		return true;
	if (!description->stages)
		return fail(error, ERROR_ARGUMENT, "the trigger has no stages");
	for (GSList *stage = description->stages; stage; stage = stage->next)
		for (GSList *match = ((struct sr_trigger_stage *)stage->data)->matches; match;
		     match = match->next)
			if (!pick_channel(&trigger->pick, match->data, error))
				return false;
	for (GSList *stage = description->stages; stage; stage = stage->next)
		if (!add_stage(trigger, stage->data, error))
			return false;
	return true;
}

bool stage_trigger_allows(const StageTrigger *trigger, size_t channel, bool is_high,
                          bool has_changed)
{
	if (!channel_pick_has(&trigger->pick, channel))
		return true;

	const TriggerStage *last = &trigger->stages[trigger->stage_count - 1];

	return !(channel_pick_mask(&trigger->pick, channel) &
	         ((is_high ? last->low : last->high) | (has_changed ? 0 : last->changed)));
}
