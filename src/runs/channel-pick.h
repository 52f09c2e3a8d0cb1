/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Up to 64 logic channels out of any number, so that their levels fit into one word. */
#pragma once

#include "runs/run.h"

enum { MOST_PICKED_CHANNELS = 64 };

/* Starts as all zeros. */
typedef struct {
	size_t channels[MOST_PICKED_CHANNELS];
	size_t count;
	/* With all among the first 64, each keeps its bit. Otherwise they are packed, in order. */
	bool is_packed;
	uint64_t mask; /* of them all */
} ChannelPick;

/* A channel counts once. Returns false if there is no room for it. */
bool channel_pick_add(ChannelPick *pick, size_t channel);

bool channel_pick_has(const ChannelPick *pick, size_t channel);

/* A picked channel's bit in the levels. It holds only once all have been added. */
uint64_t channel_pick_mask(const ChannelPick *pick, size_t channel);

/* The picked levels of one sample, or of a run's state. A channel past `size` bytes is low. */
uint64_t channel_pick_levels(const ChannelPick *pick, const void *sample, size_t size);

/*
 * Runs of any shape as narrow ones. They are the runs themselves if those are narrow, and so may
 * hold other channels too. Otherwise they are written to `room`, an array of NarrowRun.
 */
const NarrowRun *channel_pick_runs(const ChannelPick *pick, const SampleShape *shape,
                                   const uint64_t *runs, size_t count, GArray *room);
