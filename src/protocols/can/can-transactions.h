/* SPDX-License-Identifier: GPL-3.0-or-later */
/* CAN: a transaction is one frame. */
#pragma once

#include "protocols/protocol.h"

extern const Protocol can_protocol;
