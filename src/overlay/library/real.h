/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The way to the real libsigrok. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

typedef void AnyFunction(void);

/* Ends the process if libsigrok has no such function. */
AnyFunction *real_function(const char *name, AnyFunction *_Atomic *cache);

/* `REAL(sr_init)(&context)`. Looked up at first use: nothing may happen when we are loaded. */
#define REAL(name)                                                                                 \
	(__extension__({                                                                           \
		static AnyFunction *_Atomic cache;                                                 \
		(__typeof__(name) *)real_function(#name, &cache);                                  \
	}))

/*
 * Set around sr_init() and sr_exit(). Some builds of libsigrok call the module lists through our
 * wrappers there, and then look into the entries or free the list, so they must get their own.
 */
extern _Thread_local bool real_library_is_calling;
