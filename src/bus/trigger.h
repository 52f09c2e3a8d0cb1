/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the samples on which a trigger fires, in narrow runs. */
#pragma once

#include <libsigrok/libsigrok.h>
#include <stdbool.h>

/*
 * A shorter pulse fires on the first sample after it, provided that its start was seen. A longer
 * level fires once, on the first sample past `samples`.
 */
typedef struct {
	uint64_t channel; /* a mask */
	bool is_high, is_longer;
	uint64_t samples;
} Pulse;

typedef struct Trigger Trigger;

/* Either may be NULL. With both, the stages must be complete on the sample that the pulse gives. */
Trigger *trigger_new(const struct sr_trigger *stages, const Pulse *pulse, GError **error);
void trigger_free(Trigger *trigger);

/* A mask of the channels that its stages look at. */
uint64_t trigger_stage_channels(const Trigger *trigger);

/* Gives it the stream's next runs, which must stay until trigger_find() has returned false. */
void trigger_feed(Trigger *trigger, const uint64_t *runs, size_t count);

/*
 * Goes on to the next sample that fires, from `earliest` on; those before it are watched all the
 * same. Samples count from the start of the stream. Returns false at the end of the runs.
 */
bool trigger_find(Trigger *trigger, uint64_t earliest, uint64_t *sample);
