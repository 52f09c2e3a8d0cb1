/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The lines and the frame format of a UART. */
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

bool uart_settings_are_valid(const UartSettings *settings);

/* A frame is a row of slots: the start bit, the data bits, perhaps a parity bit, the stop bit. */
unsigned uart_stop_slot(const UartSettings *settings);
uint64_t uart_frame_samples(const UartSettings *settings);
