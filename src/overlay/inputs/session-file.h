/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The device of a session that was loaded from a .sr file. Starting the session replays the file.
 */
#pragma once

#include <libsigrok/libsigrok.h>
#include <stdbool.h>

/* Whether this is a regular file that is meant as a session, though it may be damaged. */
bool is_session_file(const char *path);

/* Adds the device to the session, which owns it from then on. `is_too_large` tells whether the
 * client cannot hold it at the file's own rate. */
bool session_file_load(struct sr_session *session, const char *path, bool *is_too_large,
                       GError **error);

/* Frees the device that a session owns, if it has one. */
void session_file_forget(struct sr_session *session);
