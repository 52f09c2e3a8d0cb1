/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Applies a dump's values to all the channels of their codes. */
#pragma once

#include "input/variables/open-drain.h"
#include "runs/state-bits.h"

extern const uint8_t letter_states[256];

/* The same for the ports of an extended VCD. */
extern const uint8_t port_letter_states[256];

typedef struct {
	const char *text;
	size_t size;
} ValueText;

typedef struct {
	const Hierarchy *hierarchy;
	Wiring *wiring;
	uint64_t *state;
	uint64_t now;     /* the time of the value at hand */
	bool floats_high; /* by the option, on every variable */
	OpenDrain open_drain;

	/* For notices, if the value at hand is text. Else they give its time and its variable. */
	uint64_t line;
	ValueText spelling;

	uint64_t listed_at; /* 1 + a time at which all values are listed, which fires no event */
	GArray *words;      /* the value at hand */
	uint64_t *fired_at; /* for each target: 1 + the time of its latest event */
	GArray *floating;   /* where each code has first floated, in that order */
	uint64_t first_unknown; /* the line, or else the tick, of the first unknown state */
	bool has_unknown;
	struct {
		bool too_wide, wrong_kind, string, too_large;
	} said;
} Values;

void values_init(Values *values, const Hierarchy *hierarchy, Wiring *wiring, uint64_t *state,
                 bool floats_high);
void values_clear(Values *values);

/* Each of these takes the number of a code. */

/* A letter for each bit, with bit 0 on the right. Returns false if one means no state. */
bool values_put_letters(Values *values, uint32_t number, const uint8_t *states, ValueText letters);

/* Words in which to put a value together. */
uint64_t *values_room(Values *values, size_t word_count);

void values_put_bits(Values *values, uint32_t number, WideValue bits);

/* `overflows`: the file's number was finite, and `real` is not. */
void values_put_real(Values *values, uint32_t number, float real, bool overflows);

void values_put_string(Values *values, uint32_t number);

/* Decides which wires are open drain, and says how z and unknown states were read. */
void values_end(Values *values);
