/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A VCD's declarations, and the codes of its variables. */
#pragma once

#include "output/sample-clock.h"
#include "output/writer.h"

/* A code and the line end after it, to be copied as one word. */
typedef struct {
	char text[sizeof(uint64_t) - 1];
	uint8_t size;
} CodeLine;

/* The channels are numbered as by recording_channel(). */
CodeLine vcd_code(size_t number);

/* Of the variable whose values are the frames' true starts. */
static inline CodeLine vcd_frame_code(const Recording *recording)
{
	return vcd_code(recording_channel_count(recording));
}

/* Returns the clock that gives a sample's time in the file's ticks. */
SampleClock vcd_head_write(const Recording *recording, bool has_frames);
