/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which stacked decoders can do without BITS and IDLE, the packets that cost the most. */
#pragma once

#include "decode/python.h"

#include <libsigrokdecode/libsigrokdecode.h>

/* True unless each decoder on the instance is known to ignore them. Needs Python's lock. */
bool stacked_decoders_read_details(const struct srd_decoder_inst *instance);
