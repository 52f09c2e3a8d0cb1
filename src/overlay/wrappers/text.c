/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The wrapper of the function with which clients read a rate or a number of samples. */
#include <libsigrok/libsigrok.h>

#include "overlay/library/real.h"

/*
 * libsigrok 0.5.2 passes over the character after a fraction, so it reads "2.5M" as 2 and reports
 * no error. It is given a space to pass over.
 */
SR_API int sr_parse_sizestring(const char *sizestring, uint64_t *size)
{
	const char *point = strchr(sizestring, '.');
	char *fraction_end = NULL;

	if (point)
		g_ascii_strtod(point, &fraction_end);
	if (fraction_end == point)
		return REAL(sr_parse_sizestring)(sizestring, size);

	g_autoptr(GString) spaced =
		g_string_insert_c(g_string_new(sizestring), fraction_end - sizestring, ' ');

	return REAL(sr_parse_sizestring)(spaced->str, size);
}
