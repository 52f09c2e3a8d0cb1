/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The loop that the vector expanders share. Each brings its own way to store a block. */
#pragma once

#include "base/cpu.h"
#include "base/words.h"
#include "runs/expansion.h"
#include "runs/run.h"

/* These take samples of 1, 2, 4 or 8 bytes. */
Expander expand_128;
#ifdef HAVE_AVX2_CODE
Expander expand_avx2;
/* This one takes samples of any size up to 8 bytes. */
Expander expand_uneven_avx2;
#endif

/*
 * Every run gets a whole block, however short it is, and the next run overwrites the excess.
 * That is cheaper than a branch on the length, which real signals make unpredictable.
 */
enum { EXPAND_BLOCK = 96 };

G_STATIC_ASSERT((size_t)EXPAND_BLOCK <= (size_t)EXPAND_SLACK);

typedef void StoreBlock(uint8_t *out, uint64_t pattern);

static inline __attribute__((always_inline)) void expand_in_blocks(Expansion *job,
                                                                   StoreBlock *store_block)
{
	Expansion rest = *job;
	uint64_t sample_mask = low_bits(8 * rest.unitsize);
	uint64_t repeater = UINT64_MAX / sample_mask;

	for (; rest.run_count && rest.runs[RUN_LENGTH] <= rest.room; rest.run_count--) {
		uint64_t pattern = (rest.runs[RUN_STATE] & sample_mask) * repeater;
		size_t length = rest.runs[RUN_LENGTH];
		uint8_t *end = rest.out + length * rest.unitsize;

		store_block(rest.out, pattern);
		for (uint8_t *at = rest.out + EXPAND_BLOCK; G_UNLIKELY(at < end);
		     at += EXPAND_BLOCK)
			store_block(at, pattern);
		rest.out = end;
		rest.room -= length;
		rest.runs += rest.run_words;
	}
	*job = rest;
}
