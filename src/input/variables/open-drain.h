/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Finds the wires that are open drain: one-bit variables that are never 1, and go from z to 0 and
 * back to z. Their z is high. Since only the dump's end can prove that, z is at first read as high
 * on every wire that has not yet been 1, and lowered afterwards on those that fail the test.
 */
#pragma once

#include "input/variables/provisional.h"
#include "input/variables/wiring.h"

/* What a letter of the nine-valued logic means. */
typedef enum { NO_STATE, STATE_LOW, STATE_HIGH, STATE_UNKNOWN, STATE_FLOATING } LetterState;

typedef struct {
	Wiring *wiring;
	size_t code_count;
	Provisional *provisional;
	uint64_t steps; /* counts the changes of any wire's DrainStage */
} OpenDrain;

/* Starts to watch all chosen wires. */
void open_drain_begin(OpenDrain *drain, Wiring *wiring, size_t code_count,
                      Provisional *provisional);

/* For each value of a watched wire, but see open_drain_ignores(). */
void open_drain_note(OpenDrain *drain, Code *code, LetterState state, uint64_t time);

/* Whether a 0 or 1 of this code would tell nothing, so that a fast path may take it. */
static inline bool open_drain_ignores(const Code *code, bool level)
{
	return code->drain == DRAIN_UNWATCHED || (!level && code->drain != DRAIN_FLOATED);
}

/* Decides on the wires that are still in doubt, and names those that are open drain. */
void open_drain_end(OpenDrain *drain, const Hierarchy *hierarchy);
