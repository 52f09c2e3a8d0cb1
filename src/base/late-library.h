/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Libraries that only some jobs need. They are loaded on first use, so no client starts slower. */
#pragma once

#include <glib.h>

typedef void LateFunction(void);

/* NULL, with an error that names the library, if that or the function is missing. */
LateFunction *late_function(const char *soname, const char *name, GError **error);

/* The same with the function's own type: `LATE("liblz4.so.1", LZ4_decompress_safe, error)`. */
#define LATE(soname, name, error) ((__typeof__(name) *)late_function(soname, #name, error))
