/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The channels that an input will deliver: the logic ones come first, then the analog ones. */
#pragma once

#include "bus/bus.h"
#include "bus/channel-origins.h"

/* In place of an analog channel's index. */
#define ALL_LOGIC SIZE_MAX

typedef struct {
	const char *name;
	size_t first_channel, channel_count;
} PlannedGroup;

typedef struct {
	SampleShape shape;
	GPtrArray *logic_names, *analog_names;
	GArray *meanings;        /* AnalogMeaning, one for each analog channel */
	GArray *groups;          /* PlannedGroup, of logic channels */
	GArray *analog_places;   /* size_t: how many logic channels came before each analog one */
	GArray *spare_bits;      /* size_t: the logic channels that only fill a bit, in order */
	ChannelOrigins *origins; /* or NULL */
	GStringChunk *texts;
} ChannelPlan;

ChannelPlan *channel_plan_new(void);
void channel_plan_free(ChannelPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChannelPlan, channel_plan_free)

/* Add channels in the file's order. These return the plan's copy of the name, which is valid UTF-8.
 */
const char *channel_plan_add_logic(ChannelPlan *plan, const char *name);
const char *channel_plan_add_analog(ChannelPlan *plan, const char *name, AnalogMeaning meaning);

/* A bit of the samples that belongs to no channel. The client gets no channel for it. */
void channel_plan_add_spare_bit(ChannelPlan *plan);

/*
 * Gives the logic samples `unitsize` bytes, with spare bits or without those of the last channels,
 * which must be spare. Call it after the last logic channel.
 */
void channel_plan_set_unitsize(ChannelPlan *plan, size_t unitsize);

/* A name that an earlier channel has gets a number: "a#2". */
void channel_plan_make_names_unique(ChannelPlan *plan);

/* Makes a group of the latest logic channels. */
void channel_plan_add_group(ChannelPlan *plan, const char *name, size_t channel_count);

bool channel_plan_has_same_channels(const ChannelPlan *plan, const ChannelPlan *other);

/* A copy in which the flagged analog channels are logic ones, each at its place in the file. */
ChannelPlan *channel_plan_with_more_logic(const ChannelPlan *plan, const bool *becomes_logic);

/* The first few of some names, for a message: "'a', 'b' and 7 more", or "none". */
char *channel_names_list(const GPtrArray *names);
