/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a UART receiver reports. */
#pragma once

#include "protocols/uart/uart-settings.h"

typedef enum {
	UART_FALSE_START = 1 << 0, /* the line was high again in the middle of the start bit */
	UART_START_BIT = 1 << 1,
	UART_DATA_BIT = 1 << 2,
	UART_DATA = 1 << 3, /* right after the last data bit: the word, not yet checked */
	UART_PARITY_BIT = 1 << 4,
	UART_FRAME = 1 << 5, /* at the stop bit: the word and its errors */
	/* The line rises after a frame's length or more, mostly after a bad frame of 0. */
	UART_BREAK = 1 << 6,
	UART_IDLE = 1 << 7, /* for each frame's length of rest, so a resting line has a cost */
} UartEventKind;

enum { UART_FRAMING_ERROR = 1 << 0, UART_PARITY_ERROR = 1 << 1 };

typedef struct {
	UartEventKind kind;
	UartDirection direction;
	uint64_t start;  /* the edge that began the latest frame; for UART_IDLE, the rest's start */
	uint64_t at;     /* where it became known: a bit's middle, or the end of a break or rest */
	bool level;      /* at that sample, after any inversion */
	unsigned errors; /* of the frame so far */
	uint64_t word;   /* from UART_DATA on */
	const uint64_t *bit_samples; /* from UART_DATA on: where each data bit was read */
} UartEvent;

typedef void UartSink(void *data, const UartEvent *event);
