/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Whether a trial shows a UART, or only a signal that happens to decode as one. */
#pragma once

#include "output/inspect/identify/uart/uart-trial.h"

enum { UART_USUAL_BITS = 8 };

/*
 * The trial reads any parity bit as data; `data_bits` is the number without it. The less usual the
 * format and the rate are, the more frames it takes, and the fewer flaws.
 */
bool uart_is_convincing(const UartTrial *trial, unsigned data_bits, bool has_standard_rate,
                        bool is_deglitched);
