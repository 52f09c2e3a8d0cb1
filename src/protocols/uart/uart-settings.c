/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "protocols/uart/uart-settings.h"

#include <math.h>

/* Sample numbers are worked out in doubles, which are exact well past this. */
#define MAX_FRAME_SAMPLES 1e15

unsigned uart_stop_slot(const UartSettings *settings)
{
	return 1 + settings->data_bits + (settings->parity != UART_PARITY_NONE);
}

static double frame_length(const UartSettings *settings)
{
	return (uart_stop_slot(settings) + settings->stop_bits) * settings->samples_per_bit;
}

bool uart_settings_are_valid(const UartSettings *settings)
{
	return (settings->lines[UART_RX] || settings->lines[UART_TX]) && settings->data_bits >= 1 &&
	       settings->data_bits <= UART_MAX_DATA_BITS && settings->samples_per_bit > 0 &&
	       settings->stop_bits >= 0 && frame_length(settings) < MAX_FRAME_SAMPLES;
}

uint64_t uart_frame_samples(const UartSettings *settings)
{
	return (uint64_t)ceil(frame_length(settings));
}
