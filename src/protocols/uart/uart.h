/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An asynchronous serial receiver for one or two lines. Samples count from the first run. */
#pragma once

#include "runs/run.h"

typedef enum { UART_RX, UART_TX, UART_DIRECTIONS } UartDirection;

typedef enum {
	UART_PARITY_NONE,
	UART_PARITY_ODD,
	UART_PARITY_EVEN,
	UART_PARITY_ZERO,
	UART_PARITY_ONE,
	UART_PARITY_IGNORE, /* there is a parity bit, and any level is right */
} UartParity;

enum { UART_MAX_DATA_BITS = 64 };

typedef struct {
	uint64_t lines[UART_DIRECTIONS]; /* masks in the levels; 0 if not connected */
	bool is_inverted[UART_DIRECTIONS];
	double samples_per_bit;
	unsigned data_bits;
	UartParity parity;
	double stop_bits; /* only the first is read; they count for the length of a frame */
	bool is_msb_first;
} UartSettings;

typedef enum {
	UART_FALSE_START = 1 << 0, /* the line was high again in the middle of the start bit */
	UART_START_BIT = 1 << 1,
	UART_DATA_BIT = 1 << 2,
	UART_DATA = 1 << 3, /* right after the last data bit: the word, not yet checked */
	UART_PARITY_BIT = 1 << 4,
	UART_FRAME = 1 << 5, /* at the stop bit: the word and its errors */
	/* The line rises after a frame's length or more. Mostly a bad frame of 0 has come before.
	 */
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
typedef struct Uart Uart;

bool uart_settings_are_valid(const UartSettings *settings);
uint64_t uart_frame_samples(const UartSettings *settings);

/* The settings must be valid. `wanted` is a mask of the kinds that the sink gets, in time order. */
Uart *uart_new(const UartSettings *settings, unsigned wanted, UartSink *sink, void *data);
void uart_free(Uart *uart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Uart, uart_free)

/* Gives the levels before sample 0, which otherwise are those of sample 0. */
void uart_assume_levels(Uart *uart, uint64_t levels);

void uart_feed(Uart *uart, const NarrowRun *runs, size_t count);

/* The number of samples fed. Not for use in the sink. */
uint64_t uart_position(const Uart *uart);

/* Whether the line is low between frames, as it is in a break. */
bool uart_is_held_low(const Uart *uart, UartDirection direction);

/* The start of the frame that is under way, or else the position: no frame will start earlier. */
uint64_t uart_next_start(const Uart *uart, UartDirection direction);
