/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/trigger.h"

#include "base/error.h"
#include "bus/runs.h"
#include "bus/stage-trigger.h"

#define NEVER UINT64_MAX

/* A stretch is a series of samples over which the watched channels stay as they are. */
struct Trigger {
	StageTrigger stages;
	Pulse pulse; /* its channel is 0 if there is none */
	uint64_t watched;

	const uint64_t *runs, *runs_end; /* those that follow the stretch */
	uint64_t position, stretch_end;
	uint64_t levels;
	uint64_t changed;     /* at `position` */
	uint64_t level_start; /* where the pulse's channel last changed, or 0 */
	uint64_t pulse_fires; /* the latest sample that the pulse has given, perhaps one to come */
};

static bool can_fire(const Trigger *trigger, GError **error)
{
	const Pulse *pulse = &trigger->pulse;
	bool is_high = pulse->is_high == pulse->is_longer;
	bool has_changed = !pulse->is_longer || !pulse->samples;

	return stage_trigger_allows(&trigger->stages, pulse->channel, is_high, has_changed) ||
	       fail(error, ERROR_ARGUMENT,
	            "the trigger can never fire: where the pattern does, its channel %s, which the "
	            "channel's own trigger rules out; put that on another channel, as in "
	            "\"3 high < 20ns\" with -t 5=0",
	            has_changed ? (is_high ? "rises" : "falls")
	                        : (is_high ? "stays high" : "stays low"));
}

Trigger *trigger_new(const struct sr_trigger *stages, const Pulse *pulse, GError **error)
{
	Trigger trigger = { .pulse = pulse ? *pulse : (Pulse){ 0 }, .pulse_fires = NEVER };

	if (!stage_trigger_init(&trigger.stages, stages, error) || !can_fire(&trigger, error))
		return NULL;
	trigger.watched = trigger.stages.channels | trigger.pulse.channel;
	return g_memdup2(&trigger, sizeof(trigger));
}

void trigger_free(Trigger *trigger)
{
	g_free(trigger);
}

void trigger_feed(Trigger *trigger, const uint64_t *runs, size_t count)
{
	trigger->runs = runs;
	trigger->runs_end = runs + count * NARROW_RUN_WORDS;
}

/* The pulse's channel takes a level at the present position. */
static void note_level(Trigger *trigger)
{
	const Pulse *pulse = &trigger->pulse;
	bool is_pulse_level = (bool)(trigger->levels & pulse->channel) == pulse->is_high;
	uint64_t now = trigger->position, began = trigger->level_start;

	if (pulse->is_longer)
		trigger->pulse_fires = is_pulse_level ? now + pulse->samples : NEVER;
	else if (!is_pulse_level && began && now - began < pulse->samples)
		trigger->pulse_fires = now;
	trigger->level_start = now;
}

static bool enter_next_stretch(Trigger *trigger)
{
	const uint64_t *run = trigger->runs, *end = trigger->runs_end;
	uint64_t length = 0;

	while (run < end && !run[RUN_LENGTH])
		run += NARROW_RUN_WORDS;
	if (run == end)
		return false;

	uint64_t watched = trigger->watched, levels = run[RUN_STATE] & watched;

	for (; run < end && (run[RUN_STATE] & watched) == levels; run += NARROW_RUN_WORDS)
		length += run[RUN_LENGTH];
	trigger->runs = run;
	trigger->stretch_end += length;
	trigger->changed = trigger->position ? levels ^ trigger->levels : 0;
	trigger->levels = levels;
	if (!trigger->position || trigger->changed & trigger->pulse.channel)
		note_level(trigger);
	return true;
}

static bool step(Trigger *trigger)
{
	bool matches = stage_trigger_step(&trigger->stages, trigger->levels, trigger->changed);

	trigger->changed = 0;
	trigger->position++;
	return matches;
}

/* After this many samples of one stretch, the stages have seen nothing but steady ones. */
static uint64_t settling_samples(const Trigger *trigger)
{
	return trigger->stages.stage_count + 1;
}

static void watch_until(Trigger *trigger, uint64_t end)
{
	uint64_t settled = trigger->position + settling_samples(trigger);

	while (trigger->stages.stage_count && trigger->position < MIN(end, settled))
		step(trigger);
	trigger->position = MAX(trigger->position, end);
}

/* Stops just after the sample that fires, or else at the end of the stretch. */
static bool fires_in_stretch(Trigger *trigger, uint64_t earliest)
{
	uint64_t first = MAX(earliest, trigger->position), tries = settling_samples(trigger);

	if (trigger->pulse.channel) {
		first = trigger->pulse_fires >= first ? trigger->pulse_fires : NEVER;
		tries = 1;
	}
	watch_until(trigger, MIN(first, trigger->stretch_end));
	for (; tries && trigger->position < trigger->stretch_end; tries--)
		if (step(trigger))
			return true;
	watch_until(trigger, trigger->stretch_end);
	return false;
}

bool trigger_find(Trigger *trigger, uint64_t earliest, uint64_t *sample)
{
	while (trigger->position < trigger->stretch_end || enter_next_stretch(trigger)) {
		if (fires_in_stretch(trigger, earliest)) {
			*sample = trigger->position - 1;
			return true;
		}
	}
	return false;
}
