/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads one value as a VCD spells it. */
#pragma once

#include "input/variables/values.h"

typedef enum { VALUE_STATES, VALUE_PORT_STATES, VALUE_REAL, VALUE_STRING } VcdValueKind;

typedef struct {
	VcdValueKind kind;
	const char *text; /* without its letter */
	size_t size;
	uint64_t line;
} VcdValue;

/* Fails if the value cannot be read. */
bool vcd_value_put(const VcdValue *value, uint32_t code, Values *values, GError **error);
