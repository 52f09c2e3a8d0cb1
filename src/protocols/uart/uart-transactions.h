/* SPDX-License-Identifier: GPL-3.0-or-later */
/* UART: a transaction is the words in one direction, up to a pause or the end of a line of text. */
#pragma once

#include "protocols/protocol.h"

extern const Protocol uart_protocol;
