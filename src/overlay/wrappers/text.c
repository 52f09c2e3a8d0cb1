/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The wrappers of the functions that read a number or a time, and that spell an error. */
#include <libsigrok/libsigrok.h>

#include "base/duration.h"
#include "overlay/library/failure.h"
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

/* In milliseconds, rounded up; 0 if it is no time. libsigrok takes only whole ms and s. */
SR_API uint64_t sr_parse_timestring(const char *timestring)
{
	double seconds;

	return duration_read(timestring, 1e-3, &seconds) ? duration_in_whole_samples(seconds, 1000)
	                                                 : 0;
}

/* PulseView's error dialogs show nothing but this. */
SR_API const char *sr_strerror(int error_code)
{
	return failure_cause(error_code) ? failure_cause(error_code)
	                                 : REAL(sr_strerror)(error_code);
}
