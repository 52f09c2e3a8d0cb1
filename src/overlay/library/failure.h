/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns our errors into libsigrok's codes, and sees that the client shows their causes. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Logs the error and returns its code, for which sr_strerror() then gives the cause. */
int failure_status(const GError *error);

/* The same without the log, for an error that has been reported before. */
int failure_repeat(const GError *error);

/* NULL unless this thread's latest failure was ours, and had that code. */
const char *failure_cause(int status);

/* For a client that ignores most error codes, and exits with status 1 at a GLib critical. */
void failure_keep_for_exit(void);

/* Like failure_status(), but in such a client the first error is kept for the exit. */
int failure_must_show(const GError *error);

/* Whether the client is bound to fail, so that further work is of no use. */
bool failure_is_pending(void);

/* Makes the client print a kept error and exit with status 1. */
void failure_raise_pending(void);

/* The same at once, with this error, where there is no output to close first. */
void failure_end_now(const GError *error);

/* Passes on a code from the real library, which must not be given one of our causes. */
int stock_status(int status);
