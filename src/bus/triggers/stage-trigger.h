/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * sigrok's own kind of trigger, as -t gives it: stages of levels and edges that must match
 * consecutive samples. The very first sample has no edge.
 */
#pragma once

#include <libsigrok/libsigrok.h>
#include <stdbool.h>

#include "runs/channel-pick.h"

enum { MAX_TRIGGER_STAGES = 64 };

/* Masks of the channels that must be high, must be low, and must just have changed. */
typedef struct {
	uint64_t high, low, changed;
} TriggerStage;

typedef struct {
	ChannelPick pick; /* the masks are its */
	TriggerStage stages[MAX_TRIGGER_STAGES];
	unsigned stage_count;
	uint64_t reached; /* bit n: stages 0 to n matched the latest samples */
} StageTrigger;

/* With no description, every sample matches. */
bool stage_trigger_init(StageTrigger *trigger, const struct sr_trigger *description,
                        GError **error);

/* Whether a sample with this level on this channel could match the last stage. */
bool stage_trigger_allows(const StageTrigger *trigger, size_t channel, bool is_high,
                          bool has_changed);

static inline bool trigger_stage_matches(const TriggerStage *stage, uint64_t levels,
                                         uint64_t changed)
{
	return !((stage->high & ~levels) | (stage->low & levels) | (stage->changed & ~changed));
}

/* Takes the next sample, and returns whether it completes the last stage. */
static inline bool stage_trigger_step(StageTrigger *trigger, uint64_t levels, uint64_t changed)
{
	uint64_t matching = 0;

	for (unsigned i = 0; i < trigger->stage_count; i++)
		matching |= (uint64_t)trigger_stage_matches(&trigger->stages[i], levels, changed)
		            << i;
	trigger->reached = (trigger->reached << 1 | 1) & matching;
	return !trigger->stage_count || trigger->reached >> (trigger->stage_count - 1);
}
