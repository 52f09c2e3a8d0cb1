/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The traffic that the simulated device sees: UART, SPI, I2C and a clock. */
#pragma once

#include <glib.h>

/* One period of it as stream records, to be sent in a loop. */
GByteArray *sim_signals_encode(void);
