/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the samples on which a capture's trigger fires: its stages, its pattern, or both at once.
 */
#pragma once

#include "bus/triggers/trigger-pattern.h"

typedef struct Trigger Trigger;

/*
 * `stages` may be NULL, or else the pattern may be of no kind. With both, the stages must be
 * complete on a sample that the pattern gives. What `source` points to outlives the trigger.
 */
Trigger *trigger_new(const SampleShape *shape, const struct sr_trigger *stages,
                     const TriggerPattern *pattern, const TriggerSource *source, GError **error);
void trigger_free(Trigger *trigger);

/* The channels that its stages look at. */
const ChannelPick *trigger_stage_channels(const Trigger *trigger);

/* Gives it the stream's next runs, which must stay until trigger_find() has returned false. */
void trigger_feed(Trigger *trigger, const uint64_t *runs, size_t count);

/*
 * Goes on to the next sample that fires, from `earliest` on; those before it are watched all the
 * same. Samples count from the start of the stream. Returns false at the end of the runs.
 */
bool trigger_find(Trigger *trigger, uint64_t earliest, uint64_t *sample);

/* After a gap: forgets all that it has seen, and counts samples from 0 again. */
void trigger_restart(Trigger *trigger);
