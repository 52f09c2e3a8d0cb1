/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/trigger.h"

#include "base/error.h"
#include "bus/stage-trigger.h"
#include "runs/run.h"

#define NEVER UINT64_MAX

typedef struct {
	uint64_t level_start; /* where the pulse's channel last changed, or 0 */
	uint64_t fires;       /* the latest sample that the pulse has given, perhaps one to come */
} PulseWatch;

struct Trigger {
	StageTrigger stages;
	Pulse pulse; /* its channel is 0 if there is none */
	PulseWatch watch;

	const uint64_t *runs, *runs_end; /* those after the present one */
	uint64_t position, run_end;
	uint64_t levels, changed; /* at `position` */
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
	Trigger trigger = { .pulse = pulse ? *pulse : (Pulse){ 0 }, .watch.fires = NEVER };

	if (!stage_trigger_init(&trigger.stages, stages, error) || !can_fire(&trigger, error))
		return NULL;
	return g_memdup2(&trigger, sizeof(trigger));
}

void trigger_free(Trigger *trigger)
{
	g_free(trigger);
}

uint64_t trigger_stage_channels(const Trigger *trigger)
{
	const TriggerStage *stages = trigger->stages.stages;
	uint64_t channels = 0;

	for (unsigned i = 0; i < trigger->stages.stage_count; i++)
		channels |= stages[i].high | stages[i].low | stages[i].changed;
	return channels;
}

void trigger_feed(Trigger *trigger, const uint64_t *runs, size_t count)
{
	trigger->runs = runs;
	trigger->runs_end = runs + count * NARROW_RUN_WORDS;
}

/* The pulse's channel takes a level at `now`. */
static inline void note_level(PulseWatch *watch, const Pulse *pulse, uint64_t levels, uint64_t now)
{
	bool is_pulse_level = (bool)(levels & pulse->channel) == pulse->is_high;

	if (pulse->is_longer)
		watch->fires = is_pulse_level ? now + pulse->samples : NEVER;
	else if (now - watch->level_start < pulse->samples && !is_pulse_level && watch->level_start)
		watch->fires = now;
	watch->level_start = now;
}

/*
 * Whether the stages must be stepped through a run, though no pulse fires in it. If its first
 * sample does not match the first stage, none of its samples does.
 */
static inline bool concerns_stages(const Trigger *trigger, uint64_t levels, uint64_t changed)
{
	const StageTrigger *stages = &trigger->stages;

	if (stages->stage_count > 1 && stages->reached)
		return true;
	return (!trigger->pulse.channel || stages->stage_count > 1) &&
	       trigger_stage_matches(&stages->stages[0], levels, changed);
}

/* Waiting is spent in this loop, which passes over every run in which nothing can fire. */
static bool enter_next_eventful_run(Trigger *trigger)
{
	const uint64_t *run = trigger->runs;
	uint64_t start = trigger->run_end, end = start, levels = trigger->levels, changed = 0;
	PulseWatch watch = trigger->watch;
	bool is_eventful = false;

	for (; run < trigger->runs_end && !is_eventful; run += NARROW_RUN_WORDS) {
		if (!run[RUN_LENGTH])
			continue;
		start = end;
		end += run[RUN_LENGTH];
		changed = start ? run[RUN_STATE] ^ levels : 0;
		levels = run[RUN_STATE];
		if (trigger->pulse.channel & changed || (trigger->pulse.channel && !start))
			note_level(&watch, &trigger->pulse, levels, start);
		is_eventful = watch.fires - start < end - start ||
		              concerns_stages(trigger, levels, changed);
	}
	trigger->runs = run;
	trigger->position = is_eventful ? start : end;
	trigger->run_end = end;
	trigger->levels = levels;
	trigger->changed = changed;
	trigger->watch = watch;
	return is_eventful;
}

static bool step(Trigger *trigger)
{
	bool matches = stage_trigger_step(&trigger->stages, trigger->levels, trigger->changed);

	trigger->changed = 0;
	trigger->position++;
	return matches;
}

/* After this many samples of one run, the stages have seen nothing but steady ones. */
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

/* Stops just after the sample that fires, or else at the end of the run. */
static bool fires_in_run(Trigger *trigger, uint64_t earliest)
{
	uint64_t first = MAX(earliest, trigger->position), tries = settling_samples(trigger);

	if (trigger->pulse.channel) {
		first = trigger->watch.fires >= first ? trigger->watch.fires : NEVER;
		tries = 1;
	}
	watch_until(trigger, MIN(first, trigger->run_end));
	for (; tries && trigger->position < trigger->run_end; tries--)
		if (step(trigger))
			return true;
	watch_until(trigger, trigger->run_end);
	return false;
}

bool trigger_find(Trigger *trigger, uint64_t earliest, uint64_t *sample)
{
	while (trigger->position < trigger->run_end || enter_next_eventful_run(trigger)) {
		if (fires_in_run(trigger, earliest)) {
			*sample = trigger->position - 1;
			return true;
		}
	}
	return false;
}
