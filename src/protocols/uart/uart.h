/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An asynchronous serial receiver for one or two lines. Samples count from the first run. */
#pragma once

#include "protocols/uart/uart-event.h"

typedef struct Uart Uart;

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
