/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * SIGINT, SIGTERM and SIGHUP as a request to end in good order, in a client that has no handler of
 * its own. A SIGINT or SIGTERM after that ends the process at once.
 */
#pragma once

#include <stdbool.h>

/* Without this call the signals are left to the client. */
void interrupt_allow(void);

/*
 * Starts to catch the signals; the caller must then see to the request. Returns a descriptor that
 * is readable from the first signal on, or -1 in a client that handles its own signals.
 */
int interrupt_watch(void);

/*
 * Before interrupt_watch() the signals end the process at once. After this call they first remove
 * the file at `path`, if it is still empty.
 */
void interrupt_removes_empty_file(const char *path);

bool interrupt_is_requested(void);

/* Says that a signal is how this job is meant to end, so that the exit status stays 0. */
void interrupt_expect(void);

/* Once all is saved: ends the process with the signal, if one came, so that a script stops too. */
void interrupt_pass_on(void);
