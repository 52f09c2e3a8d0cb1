/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One direction of a UART: its frames, breaks and rests. */
#pragma once

#include "protocols/uart/uart-event.h"

#define UART_NEVER UINT64_MAX

enum { UART_MAX_SLOTS = UART_MAX_DATA_BITS + 3 };

typedef struct {
	UartSettings settings;
	unsigned wanted;
	UartSink *sink;
	void *data;
	uint64_t mask, inversion;
	unsigned stop_slot;
	uint64_t frame_samples;
	double slot_offsets[UART_MAX_SLOTS];

	UartEvent event; /* of the latest frame */
	unsigned slot;
	double first_middle; /* of the start bit */
	/* Each of these is UART_NEVER where it does not apply. */
	uint64_t slot_due; /* within a frame */
	uint64_t fell_at;  /* while it is low after an edge */
	uint64_t idle_due; /* where a frame's length of rest will have passed */
	uint64_t bit_samples[UART_MAX_DATA_BITS];
} UartLine;

void uart_line_init(UartLine *line, const UartSettings *settings, UartDirection direction,
                    unsigned wanted, UartSink *sink, void *data);

static inline bool uart_line_is_high(const UartLine *line, uint64_t levels)
{
	return (levels ^ line->inversion) & line->mask;
}

static inline bool uart_line_is_in_frame(const UartLine *line)
{
	return line->slot_due != UART_NEVER;
}

/* The next sample at which it needs a visit, if it has no edge before. */
static inline uint64_t uart_line_due(const UartLine *line)
{
	return MIN(line->slot_due, line->idle_due);
}

/* Does what is due at a sample, whose levels differ from those before in the bits `changed`. */
void uart_line_visit(UartLine *line, uint64_t at, uint64_t levels, uint64_t changed);

/* Whether uart_line_read_frame() may be used. */
bool uart_line_takes_whole_frames(const UartLine *line);

/*
 * The quick way through the usual frame, which starts with `run` at the sample `*position`: all its
 * runs are at hand, and only this line changes before its stop bit. Returns the run that holds the
 * stop bit, and moves `*position` past it. Otherwise it reads nothing, and returns NULL.
 */
const NarrowRun *uart_line_read_frame(UartLine *line, uint64_t *position, uint64_t levels_before,
                                      const NarrowRun *run, const NarrowRun *end);
