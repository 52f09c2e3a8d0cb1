/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/trigger.h"

#include "base/error.h"
#include "bus/runs.h"

enum { MAX_STAGES = 64 };

/* Masks of the channels that must be high, must be low, and must just have changed. */
typedef struct {
	uint64_t high, low, changed;
} Stage;

struct Trigger {
	Stage stages[MAX_STAGES];
	unsigned stage_count;
	uint64_t reached; /* bit n: stages 0 to n matched the latest samples */
	uint64_t levels;
	bool has_levels;
};

static bool add_match(Stage *stage, const struct sr_trigger_match *match, GError **error)
{
	const struct sr_channel *channel = match->channel;
	int kind = match->match;

	if (!channel || channel->type != SR_CHANNEL_LOGIC || channel->index >= 64 ||
	    kind < SR_TRIGGER_ZERO || kind > SR_TRIGGER_EDGE)
		return fail(error, ERROR_ARGUMENT,
		            "a trigger can only match 0, 1, r, f or e on a logic channel");
	/* PulseView keeps the match of a channel that was switched off, and sigrok ignores it. */
	uint64_t bit = channel->enabled ? UINT64_C(1) << channel->index : 0;

	if (kind == SR_TRIGGER_ONE || kind == SR_TRIGGER_RISING)
		stage->high |= bit;
	if (kind == SR_TRIGGER_ZERO || kind == SR_TRIGGER_FALLING)
		stage->low |= bit;
	if (kind != SR_TRIGGER_ONE && kind != SR_TRIGGER_ZERO)
		stage->changed |= bit;
	return true;
}

static bool add_stage(Trigger *trigger, const struct sr_trigger_stage *stage, GError **error)
{
	if (trigger->stage_count == MAX_STAGES)
		return fail(error, ERROR_ARGUMENT, "a trigger can have %d stages at most",
		            MAX_STAGES);
	if (!stage->matches)
		return fail(error, ERROR_ARGUMENT, "trigger stage %d matches nothing",
		            stage->stage);
	for (GSList *match = stage->matches; match; match = match->next)
		if (!add_match(&trigger->stages[trigger->stage_count], match->data, error))
			return false;
	trigger->stage_count++;
	return true;
}

Trigger *trigger_new(const struct sr_trigger *description, GError **error)
{
	Trigger trigger = { 0 };

	if (!description->stages) {
		fail(error, ERROR_ARGUMENT, "the trigger has no stages");
		return NULL;
	}
	for (GSList *stage = description->stages; stage; stage = stage->next)
		if (!add_stage(&trigger, stage->data, error))
			return NULL;
	return g_memdup2(&trigger, sizeof(trigger));
}

void trigger_free(Trigger *trigger)
{
	g_free(trigger);
}

static uint64_t matching_stages(const Trigger *trigger, uint64_t levels, uint64_t changed)
{
	uint64_t matching = 0;

	for (unsigned i = 0; i < trigger->stage_count; i++) {
		const Stage *stage = &trigger->stages[i];
		uint64_t wrong = (stage->high & ~levels) | (stage->low & levels) |
		                 (stage->changed & ~changed);

		matching |= (uint64_t)!wrong << i;
	}
	return matching;
}

static bool fires_in_run(Trigger *trigger, uint64_t levels, uint64_t length, uint64_t *sample)
{
	uint64_t changed = trigger->has_levels ? levels ^ trigger->levels : 0;
	/* Beyond this many, all stages have seen nothing but this run's steady samples. */
	uint64_t telling = MIN(length, trigger->stage_count + 1);

	g_assert(trigger->stage_count);
	trigger->levels = levels;
	trigger->has_levels = true;
	for (uint64_t i = 0; i < telling; i++, changed = 0) {
		trigger->reached =
			(trigger->reached << 1 | 1) & matching_stages(trigger, levels, changed);
		if (trigger->reached >> (trigger->stage_count - 1)) {
			*sample = i;
			return true;
		}
	}
	return false;
}

bool trigger_search(Trigger *trigger, const uint64_t *runs, size_t count, TriggerPoint *point)
{
	for (size_t i = 0; i < count; i++, runs += NARROW_RUN_WORDS) {
		if (runs[RUN_LENGTH] &&
		    fires_in_run(trigger, runs[RUN_STATE], runs[RUN_LENGTH], &point->sample)) {
			point->run = i;
			return true;
		}
	}
	return false;
}
