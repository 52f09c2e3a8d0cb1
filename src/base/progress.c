/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/progress.h"

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

enum { UPDATE_INTERVAL_US = 250000 };

static atomic_bool shown;

Progress progress_begin(bool wanted)
{
	bool visible = wanted && isatty(STDERR_FILENO);

	return (Progress){ visible ? g_get_monotonic_time() + G_USEC_PER_SEC : 0 };
}

bool progress_is_due(Progress *progress)
{
	if (!progress->next_update || g_get_monotonic_time() < progress->next_update)
		return false;
	progress->next_update = g_get_monotonic_time() + UPDATE_INTERVAL_US;
	return true;
}

void progress_show(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_autofree char *line = g_strdup_vprintf(format, args);
	va_end(args);
	/* The cursor goes back, so that the client's own output overwrites the line. */
	fprintf(stderr, ERASE_LINE "%s\r", line);
	shown = true;
}

void progress_clear(void)
{
	if (atomic_exchange(&shown, false))
		fputs(ERASE_LINE, stderr);
}
