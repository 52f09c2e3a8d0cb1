/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Pulses that are far shorter than the others on their channel. */
#pragma once

#include "output/inspect/identify/line.h"

/*
 * The least width above all such pulses, in samples; 0 if there are none. With `is_bold`, they may
 * be so many that only a decode can tell whether they are glitches or the signal itself.
 */
uint64_t spike_limit(const PulseMeter *meter, uint64_t samplerate, bool is_bold);

/* The line's edges as `-T deglitch` leaves them: an array of uint64_t. */
GArray *deglitched_edges(const Line *line, uint64_t width);
