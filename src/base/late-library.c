/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/late-library.h"

#include <dlfcn.h>

#include "base/error.h"

LateFunction *late_function(const char *soname, const char *name, GError **error)
{
	void *library = dlopen(soname, RTLD_LAZY);
	void *symbol = library ? dlsym(library, name) : NULL;
	LateFunction *function;

	if (!symbol)
		fail(error, ERROR_IO, "the library %s is needed for this; please install it (%s)",
		     soname, dlerror());
	memcpy(&function, &symbol, sizeof(function));
	return function;
}
