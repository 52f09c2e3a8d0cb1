/* SPDX-License-Identifier: GPL-3.0-or-later */
/* I2C: a transaction is one message, from a start to the next start or stop. */
#pragma once

#include "protocols/protocol.h"

extern const Protocol i2c_protocol;
