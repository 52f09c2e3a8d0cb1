/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Looks for the frames of other clocked buses in words that were decoded as SPI. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts as all zeros. */
typedef struct {
	uint64_t recent_bytes;
	size_t words, mdio_frames, swd_packets, ps2_frames;
	bool has_swd_switch;
} OtherBuses;

/* Takes the next word of one data line, whose first bit is the highest. */
void other_buses_watch(OtherBuses *seen, uint32_t word, unsigned word_bits);

/* Whether the line has far more frames of MDIO, SWD or PS/2 than chance gives. */
bool other_buses_explain(const OtherBuses *seen);
