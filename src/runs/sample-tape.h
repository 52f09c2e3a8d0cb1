/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Samples that are kept to be read again, any number of times. Constant stretches take almost no
 * room, and past a bound the rest waits in a temporary file.
 */
#pragma once

#include "runs/spool.h"

typedef struct SampleTape SampleTape;

SampleTape *sample_tape_new(size_t sample_size);
void sample_tape_free(SampleTape *tape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SampleTape, sample_tape_free)

size_t sample_tape_sample_size(const SampleTape *tape);
uint64_t sample_tape_length(const SampleTape *tape);
uint64_t sample_tape_stored_bytes(const SampleTape *tape);

/* After a failure, the tape is of no more use. */
bool sample_tape_append(SampleTape *tape, const void *samples, size_t count, GError **error);

/* Starts as { .tape = tape }. */
typedef struct {
	const SampleTape *tape;
	uint64_t position; /* in samples */
	uint64_t offset;   /* of the next stored byte */
	uint64_t left;     /* samples of the present stretch */
	bool is_constant;
} TapeHead;

/* The tape must have that many more. */
bool tape_head_read(TapeHead *head, void *samples, size_t count, GError **error);
