/* SPDX-License-Identifier: GPL-3.0-or-later */
/* SPI: a transaction is one selection of the chip or, with no select line, words up to a pause. */
#pragma once

#include "protocols/protocol.h"

extern const Protocol spi_protocol;
