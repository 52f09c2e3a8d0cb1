/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decides which of a device's samples make up the capture: the rate, the trigger and the limits. */
#pragma once

#include "bus/bus.h"
#include "bus/trigger-pattern.h"

typedef struct {
	const struct sr_trigger *trigger; /* or NULL */
	uint64_t limit;         /* of each frame, samples before the trigger included; 0: none */
	unsigned capture_ratio; /* percent of the limit to keep before the trigger */
	uint64_t frames;        /* 0: one capture, which is not marked as a frame */
	const TriggerPattern *pattern; /* or NULL */
	uint64_t downsample;           /* the device's samples for each of the capture; 0: one */
	uint64_t device_rate;
	const GSList *channels; /* struct sr_channel; they outlive the gate */
} GateSettings;

typedef struct Gate Gate;

/* Refuses settings that could never give a capture. */
Gate *gate_new(const GateSettings *settings, GError **error);
void gate_free(Gate *gate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gate, gate_free)

/* Takes narrow runs of up to 16 channels, at the device's rate. */
bool gate_pass(Gate *gate, Bus *bus, const uint64_t *runs, size_t count, GError **error);

/* For when no more runs come, whatever the cause: ends the frame, or sends the last moments. */
bool gate_finish(Gate *gate, Bus *bus, GError **error);

/* How many of the device's samples complete the capture; 0 if that is not known beforehand. */
uint64_t gate_samples_needed(const Gate *gate);

bool gate_awaits_trigger(const Gate *gate);
bool gate_awaits_stop(const Gate *gate);
bool gate_reached_limit(const Gate *gate);
uint64_t gate_samples_passed(const Gate *gate);
uint64_t gate_whole_frames(const Gate *gate);
