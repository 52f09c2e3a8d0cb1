/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A status line on standard error, for work that takes long, when that is a terminal. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
	gint64 next_update; /* 0: never */
} Progress;

Progress progress_begin(bool wanted);

/* True a few times a second, after the first second. */
bool progress_is_due(Progress *progress);

void progress_show(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Takes the line away, if there is one. */
void progress_clear(void);
