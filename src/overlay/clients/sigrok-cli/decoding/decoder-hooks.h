/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What we do beside sigrok-cli's calls of libsigrokdecode. */
#pragma once

#include "overlay/clients/decoding-hooks.h"

extern const struct DecodingHooks cli_decoding_hooks;
