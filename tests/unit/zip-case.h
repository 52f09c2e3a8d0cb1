/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the tests of the ZIP formats share. */
#pragma once

#include "import-case.h"
#include "zip-writer.h"

/* `result` is as capture_describe() gives it. `notice` and `error` are parts, or NULL for none. */
void assert_imports_as(ZipWriter *zip, const InputFormat *format, const char *options,
                       const char *result, const char *notice, const char *error);

/*
 * Cut at any byte, the file gives an error and no wrong sample, and at least as many as when cut
 * sooner in the same channels; once all its members are whole, it gives them all. With any one byte
 * changed, it gives no wrong sample either.
 */
void assert_survives_damage(ZipWriter *zip, const InputFormat *format);

/* Levels of 0 and 1, in runs that are short, or long, or some of each. */
GByteArray *random_levels(size_t count);
