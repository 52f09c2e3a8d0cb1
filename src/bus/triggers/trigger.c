/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/triggers/trigger.h"

#include "base/error.h"

#define NEVER UINT64_MAX

/* How far the stages have come through the runs that were fed. */
typedef struct {
	const NarrowRun *runs, *runs_end; /* those after the present one */
	uint64_t position, run_end;
	uint64_t levels, changed; /* at `position` */
} StageWalk;

struct Trigger {
	SampleShape shape;
	GArray *narrow_runs;
	StageTrigger stages;
	StageWalk walk;

	const TriggerKind *kind; /* or NULL */
	char *text;
	TriggerSource source;
	void *watcher;
	ChannelPick watched;
	uint64_t inverted;  /* among the watched channels */
	GArray *candidates; /* the samples that the pattern gives in the runs that were fed */
	size_t next_candidate;
};

static uint64_t inverted_among(const ChannelPick *pick, const GArray *channels)
{
	uint64_t mask = channels ? 0 : pick->mask;

	for (guint i = 0; channels && i < channels->len; i++)
		if (channel_pick_has(pick, g_array_index(channels, size_t, i)))
			mask |= channel_pick_mask(pick, g_array_index(channels, size_t, i));
	return mask;
}

static bool open_watcher(Trigger *trigger, GError **error)
{
	trigger->watched = (ChannelPick){ 0 };
	if (!trigger->source.samplerate)
		return fail(error, ERROR_ARGUMENT,
		            "a trigger pattern needs a sample rate, and the file gives none");
	trigger->watcher =
		trigger->kind->open(trigger->text, &trigger->source, &trigger->watched, error);
	if (trigger->kind->reads_as_decoder && trigger->source.inverts)
		trigger->inverted =
			inverted_among(&trigger->watched, trigger->source.inverted_channels);
	return trigger->watcher;
}

Trigger *trigger_new(const SampleShape *shape, const struct sr_trigger *stages,
                     const TriggerPattern *pattern, const TriggerSource *source, GError **error)
{
	Trigger *trigger = g_new(Trigger, 1);

	*trigger = (Trigger){ .shape = *shape,
		              .narrow_runs = g_array_new(FALSE, FALSE, sizeof(NarrowRun)),
		              .kind = pattern->kind,
		              .text = g_strdup(pattern->text),
		              .source = *source,
		              .candidates = g_array_new(FALSE, FALSE, sizeof(uint64_t)) };
	trigger->source.stages = &trigger->stages;
	if (stage_trigger_init(&trigger->stages, stages, error) &&
	    (!trigger->kind || open_watcher(trigger, error)))
		return trigger;
	trigger_free(trigger);
	return NULL;
}

void trigger_free(Trigger *trigger)
{
	if (!trigger)
		return;
	if (trigger->watcher)
		trigger->kind->close(trigger->watcher);
	g_array_unref(trigger->narrow_runs);
	g_array_unref(trigger->candidates);
	g_free(trigger->text);
	g_free(trigger);
}

void trigger_restart(Trigger *trigger)
{
	trigger->stages.reached = 0;
	trigger->walk = (StageWalk){ 0 };
	if (!trigger->kind)
		return;
	trigger->kind->close(trigger->watcher);
	/* The same text has been opened before, so this cannot fail. */
	open_watcher(trigger, NULL);
}

const ChannelPick *trigger_stage_channels(const Trigger *trigger)
{
	return &trigger->stages.pick;
}

static const NarrowRun *narrow(Trigger *trigger, const ChannelPick *pick, const uint64_t *runs,
                               size_t count)
{
	return channel_pick_runs(pick, &trigger->shape, runs, count, trigger->narrow_runs);
}

static void watch_pattern(Trigger *trigger, const uint64_t *runs, size_t count)
{
	const NarrowRun *seen = narrow(trigger, &trigger->watched, runs, count);

	if (trigger->inverted) {
		NarrowRun *copy =
			(void *)g_array_set_size(trigger->narrow_runs, (guint)count)->data;

		for (size_t i = 0; i < count; i++)
			copy[i] = (NarrowRun){ seen[i].length, seen[i].levels ^ trigger->inverted };
		seen = copy;
	}
	trigger->kind->watch(trigger->watcher, seen, count, trigger->candidates);
}

void trigger_feed(Trigger *trigger, const uint64_t *runs, size_t count)
{
	g_array_set_size(trigger->candidates, 0);
	trigger->next_candidate = 0;
	if (count && trigger->kind)
		watch_pattern(trigger, runs, count);
	trigger->walk.runs = trigger->walk.runs_end = NULL;
	if (count && trigger->stages.stage_count) {
		trigger->walk.runs = narrow(trigger, &trigger->stages.pick, runs, count);
		trigger->walk.runs_end = trigger->walk.runs + count;
	}
}

/* The pattern's first sample from `earliest` on, among the runs that were fed; or NEVER. */
static uint64_t first_candidate(Trigger *trigger, uint64_t earliest)
{
	for (; trigger->next_candidate < trigger->candidates->len; trigger->next_candidate++) {
		uint64_t sample =
			g_array_index(trigger->candidates, uint64_t, trigger->next_candidate);

		if (sample >= earliest)
			return sample;
	}
	return NEVER;
}

/*
 * Whether the stages must be stepped through a run, though the pattern gives no sample in it. If
 * its first sample does not match the first stage, none of its samples does.
 */
static inline bool concerns_stages(const Trigger *trigger, uint64_t levels, uint64_t changed)
{
	const StageTrigger *stages = &trigger->stages;

	if (stages->stage_count > 1 && stages->reached)
		return true;
	return (!trigger->kind || stages->stage_count > 1) &&
	       trigger_stage_matches(&stages->stages[0], levels, changed);
}

/* Waiting is spent in this loop, which passes over every run in which nothing can fire. */
static bool enter_next_eventful_run(Trigger *trigger, uint64_t earliest)
{
	StageWalk walk = trigger->walk;
	uint64_t candidate = first_candidate(trigger, MAX(earliest, walk.run_end));
	bool is_eventful = false;

	for (; walk.runs != walk.runs_end && !is_eventful; walk.runs++) {
		walk.position = walk.run_end;
		walk.run_end += walk.runs->length;
		walk.changed = walk.position ? walk.runs->levels ^ walk.levels : 0;
		walk.levels = walk.runs->levels;
		is_eventful = candidate < walk.run_end ||
		              concerns_stages(trigger, walk.levels, walk.changed);
	}
	if (!is_eventful)
		walk.position = walk.run_end;
	trigger->walk = walk;
	return is_eventful;
}

static bool step(Trigger *trigger)
{
	StageWalk *walk = &trigger->walk;
	bool matches = stage_trigger_step(&trigger->stages, walk->levels, walk->changed);

	walk->changed = 0;
	walk->position++;
	return matches;
}

/* After this many samples of one run, the stages have seen nothing but steady ones. */
static uint64_t settling_samples(const Trigger *trigger)
{
	return trigger->stages.stage_count + 1;
}

static void watch_until(Trigger *trigger, uint64_t end)
{
	uint64_t settled = trigger->walk.position + settling_samples(trigger);

	while (trigger->walk.position < MIN(end, settled))
		step(trigger);
	trigger->walk.position = MAX(trigger->walk.position, end);
}

/* Stops just after the sample that fires, or else at the end of the run. */
static bool fires_in_run(Trigger *trigger, uint64_t earliest)
{
	StageWalk *walk = &trigger->walk;

	for (uint64_t tries = 0; trigger->kind || tries < settling_samples(trigger); tries++) {
		uint64_t next = MAX(earliest, walk->position);

		if (trigger->kind)
			next = first_candidate(trigger, next);
		if (next >= walk->run_end)
			break;
		watch_until(trigger, next);
		if (step(trigger))
			return true;
	}
	watch_until(trigger, walk->run_end);
	return false;
}

bool trigger_find(Trigger *trigger, uint64_t earliest, uint64_t *sample)
{
	if (!trigger->stages.stage_count) {
		*sample = first_candidate(trigger, earliest);
		return *sample != NEVER;
	}
	while (trigger->walk.position < trigger->walk.run_end ||
	       enter_next_eventful_run(trigger, earliest)) {
		if (fires_in_run(trigger, earliest)) {
			*sample = trigger->walk.position - 1;
			return true;
		}
	}
	return false;
}
