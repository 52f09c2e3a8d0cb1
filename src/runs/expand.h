/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The expander: runs in, logic samples out. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/cpu.h"

/* An expander may write this many bytes past the samples that it reports. */
enum { EXPAND_SLACK = 128 };

typedef struct {
	const uint64_t *runs;
	size_t run_count;
	size_t run_words;
	size_t unitsize;
	uint8_t *out;
	size_t room; /* in samples */
} Expansion;

/* Expands whole runs for as long as they fit, and leaves in `job` what remains. */
typedef void Expander(Expansion *job);

/* The fastest expander that this CPU has for samples of `unitsize` bytes. */
Expander *expander_for(size_t unitsize);

Expander expand_portable;

/* These take samples of 1, 2, 4 or 8 bytes. */
Expander expand_128;
#ifdef HAVE_AVX2_CODE
Expander expand_avx2;
#endif
