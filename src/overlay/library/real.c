/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/library/real.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Thread_local bool real_library_is_calling;

AnyFunction *real_function(const char *name, AnyFunction *_Atomic *cache)
{
	AnyFunction *function = atomic_load_explicit(cache, memory_order_relaxed);

	if (function)
		return function;

	void *symbol = dlsym(RTLD_NEXT, name);

	if (!symbol) {
		fprintf(stderr,
		        "edgewise: this libsigrok has no %s; version 0.5.2 or later is needed\n",
		        name);
		_Exit(EXIT_FAILURE);
	}
	memcpy(&function, &symbol, sizeof(function));
	atomic_store_explicit(cache, function, memory_order_relaxed);
	return function;
}
