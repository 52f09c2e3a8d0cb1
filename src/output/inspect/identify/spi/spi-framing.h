/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What divides the pulses of a clock into words: select lines, or the clock's own pauses. */
#pragma once

#include "output/inspect/identify/line.h"

typedef struct {
	const Line *select; /* or NULL */
	bool is_active_high;
	unsigned word_bits;
	bool clock_rests_high;
	uint64_t
		word_start; /* of a framing by pauses: the first clock edge known to begin a word */
} SpiFraming;

/* An array of SpiFraming: one for each chip, or none if the pulses come in no whole words. */
GArray *spi_framings(const Line *clock, const GPtrArray *others);
