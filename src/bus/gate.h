/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decides which of a device's samples make up the capture: the trigger, then the limit. */
#pragma once

#include "bus/bus.h"

typedef struct {
	const struct sr_trigger *trigger; /* or NULL */
	uint64_t limit;                   /* samples, those before the trigger included; 0: none */
	unsigned capture_ratio;           /* percent of the limit to keep before the trigger */
} GateSettings;

typedef struct Gate Gate;

Gate *gate_new(const GateSettings *settings, GError **error);
void gate_free(Gate *gate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gate, gate_free)

/* Takes narrow runs of up to 32 channels, which it may overwrite. */
bool gate_pass(Gate *gate, Bus *bus, uint64_t *runs, size_t count, GError **error);

bool gate_awaits_trigger(const Gate *gate);
bool gate_reached_limit(const Gate *gate);
uint64_t gate_samples_passed(const Gate *gate);
