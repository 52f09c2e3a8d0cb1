/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The channels that an input will deliver: the logic ones come first, then the analog ones. */
#pragma once

#include "bus/bus.h"

typedef struct {
	const char *name;
	size_t first_channel, channel_count;
} PlannedGroup;

typedef struct {
	SampleShape shape;
	GPtrArray *logic_names, *analog_names;
	GArray *meanings; /* AnalogMeaning, one for each analog channel */
	GArray *groups;   /* PlannedGroup, of logic channels */
	GStringChunk *texts;
} ChannelPlan;

ChannelPlan *channel_plan_new(void);
void channel_plan_free(ChannelPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChannelPlan, channel_plan_free)

/* These return the plan's copy of the name, which is valid UTF-8. */
const char *channel_plan_add_logic(ChannelPlan *plan, const char *name);
const char *channel_plan_add_analog(ChannelPlan *plan, const char *name, AnalogMeaning meaning);

/* Makes a group of the latest logic channels. */
void channel_plan_add_group(ChannelPlan *plan, const char *name, size_t channel_count);

bool channel_plan_has_same_channels(const ChannelPlan *plan, const ChannelPlan *other);
