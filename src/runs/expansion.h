/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The job of an expander, which turns runs into logic samples. */
#pragma once

#include <stddef.h>
#include <stdint.h>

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
