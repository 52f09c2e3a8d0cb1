/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/annotation-buffer.h"

#include <stdio.h>

/* The stand-in passes text on to the real stream, but no flush. */
static FILE *_Atomic real_stdout;
static FILE *stand_in;

static ssize_t pass_on(void *stream, const char *text, size_t size)
{
	return (ssize_t)fwrite(text, 1, size, stream);
}

void annotation_buffer_begin(void)
{
	if (!stand_in) {
		real_stdout = stdout;
		stand_in = fopencookie(stdout, "w", (cookie_io_functions_t){ .write = pass_on });
	}
	if (stand_in)
		stdout = stand_in;
}

void annotation_buffer_end(void)
{
	fflush(stdout);
	stdout = real_stdout;
	fflush(stdout);
}

void annotation_buffer_flush(void)
{
	if (real_stdout)
		fflush(real_stdout);
}
