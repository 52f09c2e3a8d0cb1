/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Applies a value to all the channels of its code. */
#pragma once

#include "input/vcd/vcd-timeline.h"
#include "input/vcd/vcd-wiring.h"

typedef enum { VALUE_STATES, VALUE_PORT_STATES, VALUE_REAL, VALUE_STRING } VcdValueKind;

typedef struct {
	VcdValueKind kind;
	const char *text; /* without its letter */
	size_t size;
	uint64_t line;
} VcdValue;

/* What a letter means as a state of the nine-valued logic. */
typedef enum { NO_STATE, STATE_LOW, STATE_HIGH, STATE_UNKNOWN } VcdState;

extern const uint8_t vcd_states[256];

typedef struct {
	const VcdWiring *wiring;
	VcdTimeline *timeline;
	GArray *words;      /* the value being applied */
	uint64_t *fired_at; /* for each target: 1 + the time of its latest event */
	uint64_t listed_at; /* 1 + the time of an open block that lists all values, which fires no
	                       event */
	struct {
		bool unknown, too_wide, wrong_kind, string, too_large;
	} said;
} VcdValues;

void vcd_values_init(VcdValues *values, const VcdWiring *wiring, VcdTimeline *timeline);
void vcd_values_clear(VcdValues *values);

/* Fails if the value cannot be read. */
bool vcd_values_apply(VcdValues *values, const VcdValue *value, uint32_t code, GError **error);
