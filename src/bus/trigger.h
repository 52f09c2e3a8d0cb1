/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A software trigger on narrow runs. As in sigrok, the stages must match consecutive samples, and
 * the trigger point is the sample that matches the last one. The very first sample has no edge.
 */
#pragma once

#include <libsigrok/libsigrok.h>
#include <stdbool.h>

typedef struct Trigger Trigger;

Trigger *trigger_new(const struct sr_trigger *description, GError **error);
void trigger_free(Trigger *trigger);

typedef struct {
	size_t run;
	uint64_t sample; /* within that run */
} TriggerPoint;

/* Goes on from where the last call ended. Returns whether the trigger fired in these runs. */
bool trigger_search(Trigger *trigger, const uint64_t *runs, size_t count, TriggerPoint *point);
