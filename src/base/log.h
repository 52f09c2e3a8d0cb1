/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Messages through the client's libsigrok log, so that `-l` and PulseView's log pane apply. */
#pragma once

#include <glib.h>
#include <stdbool.h>

void log_error(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* What was lost, guessed or changed. Shown by default. */
void log_notice(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* What was asked for and has no place in the output, such as a frame's time. Shown by default. */
void log_result(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Shown from `-l 3`. */
void log_info(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A notice about a line of input, unless `*said`, which it sets. */
void log_once_at(bool *said, guint64 line, const char *format, ...) G_GNUC_PRINTF(3, 4);

bool log_shows_notices(void);

/* Gets each error and notice as well, on the thread that logs it and whatever the log's level. */
typedef void LogListener(bool is_error, const char *message);
void log_set_listener(LogListener *listener);
