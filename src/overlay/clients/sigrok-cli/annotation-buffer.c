/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/annotation-buffer.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/error.h"

/* The stand-in passes text on to the real stream, but no flush. */
static FILE *_Atomic real_stdout;
static FILE *stand_in;
static atomic_int write_errno;

/* A reader that has closed its pipe has had all the text that it wants. */
static void note_outcome(bool has_succeeded)
{
	if (!has_succeeded && errno != EPIPE)
		write_errno = errno;
}

static ssize_t pass_on(void *stream, const char *text, size_t size)
{
	note_outcome(fwrite(text, 1, size, stream) == size);
	return (ssize_t)size;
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
	annotation_buffer_flush();
}

void annotation_buffer_flush(void)
{
	if (real_stdout)
		note_outcome(!fflush(real_stdout));
}

bool annotation_buffer_check(GError **error)
{
	annotation_buffer_flush();
	errno = write_errno;
	return !errno || fail_errno(error, "cannot write the decoded text");
}
