/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Runs that wait, in few bytes: a length of 16 bits, and then the bytes of the state. A longer run
 * has 0 there, and its length in 64 bits before the state.
 */
#pragma once

#include "base/words.h"

enum { MOST_PACKED_LENGTH_BYTES = sizeof(uint16_t) + sizeof(uint64_t) };

typedef struct {
	const uint8_t *next, *end;
	size_t state_bytes;
} PackedRuns;

/* Returns where the state goes. */
static inline uint8_t *packed_run_begin(uint8_t *at, uint64_t length)
{
	uint16_t short_length = length <= UINT16_MAX ? (uint16_t)length : 0;

	memcpy(at, &short_length, sizeof(short_length));
	if (short_length)
		return at + sizeof(short_length);
	store_word(at + sizeof(short_length), length);
	return at + MOST_PACKED_LENGTH_BYTES;
}

/* Takes the next run, and returns its state; NULL after the last. */
static inline const uint8_t *packed_runs_take(PackedRuns *runs, uint64_t *length)
{
	const uint8_t *at = runs->next;
	uint16_t short_length;

	if (at == runs->end)
		return NULL;
	memcpy(&short_length, at, sizeof(short_length));
	*length = short_length ? short_length : load_word(at + sizeof(short_length));
	at += short_length ? sizeof(short_length) : MOST_PACKED_LENGTH_BYTES;
	runs->next = at + runs->state_bytes;
	return at;
}
