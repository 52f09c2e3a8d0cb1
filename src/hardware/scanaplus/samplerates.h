/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The rates on offer: the device's own, and all that divide it. */
#pragma once

#include "hardware/scanaplus/protocol.h"

/* The rates of the 1-2-5 series, and the present one, as sigrok lists them. */
GVariant *samplerate_list(uint64_t present);
