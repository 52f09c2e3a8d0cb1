/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The way to the real libsigrokdecode, which the overlay does not link with, and to our module. */
#pragma once

#include "decode/engine.h"
#include "overlay/library/real.h"

/* Ends the process if the client's libsigrokdecode has no such function. */
AnyFunction *real_decode_function(const char *name, AnyFunction *_Atomic *cache);

/* `REAL_DECODE(srd_session_start)(session)`. */
#define REAL_DECODE(name)                                                                          \
	(__extension__({                                                                           \
		static AnyFunction *_Atomic cache;                                                 \
		(__typeof__(name) *)real_decode_function(#name, &cache);                           \
	}))

/* Whether the client's library lays its structures out as the headers that we were built with. */
bool decode_library_has_our_layouts(void);

/* Loads the module at the first call. NULL if the library has to decode as it is; -l 3 says why. */
const DecodeEngine *decode_engine_load(void);
