/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The one GError domain, and helpers for messages that quote the user's input. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define EDGEWISE_ERROR (edgewise_error_quark())
GQuark edgewise_error_quark(void);

typedef enum {
	ERROR_ARGUMENT, /* a bad option or call */
	ERROR_DATA,     /* input that cannot be read, or is past a limit */
	ERROR_IO,       /* a file or device failed */
} ErrorKind;

/* Sets `error` and returns false, for `return fail(...)`. */
bool fail(GError **error, ErrorKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Fails with ERROR_DATA and "line N: " before the message. */
bool fail_at(GError **error, guint64 line, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Fails with ERROR_IO and the text of `errno` after the message. */
bool fail_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The start of some input in quotes, safe to print: `excerpt(text, size).text`. */
typedef struct {
	char text[176];
} Excerpt;

Excerpt excerpt(const char *text, size_t size);
Excerpt excerpt_of(const char *string);
