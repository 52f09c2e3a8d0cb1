/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/error.h"

#include <errno.h>

enum { EXCERPT_BYTES = 40 };

G_DEFINE_QUARK(edgewise_error, edgewise_error)

bool fail(GError **error, ErrorKind kind, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_propagate_error(error, g_error_new_valist(EDGEWISE_ERROR, (int)kind, format, args));
	va_end(args);
	return false;
}

bool fail_at(GError **error, guint64 line, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_autofree char *cause = g_strdup_vprintf(format, args);
	va_end(args);
	return fail(error, ERROR_DATA, "line %" G_GUINT64_FORMAT ": %s", line, cause);
}

bool fail_errno(GError **error, const char *format, ...)
{
	const char *cause = g_strerror(errno);
	va_list args;

	va_start(args, format);
	g_autofree char *action = g_strdup_vprintf(format, args);
	va_end(args);
	return fail(error, ERROR_IO, "%s: %s", action, cause);
}

Excerpt excerpt(const char *text, size_t size)
{
	size_t shown = MIN(size, EXCERPT_BYTES);
	g_autoptr(GString) quoted = g_string_new("'");
	Excerpt result;

	for (size_t at = 0; at < shown;) {
		gunichar letter = g_utf8_get_char_validated(text + at, (gssize)(size - at));

		if (g_unichar_validate(letter) && g_unichar_isprint(letter)) {
			g_string_append_unichar(quoted, letter);
			at += g_unichar_to_utf8(letter, NULL);
		} else {
			g_string_append_printf(quoted, "\\x%02x", (guint8)text[at++]);
		}
	}
	g_string_append(quoted, shown < size ? "...'" : "'");
	g_strlcpy(result.text, quoted->str, sizeof(result.text));
	return result;
}

Excerpt excerpt_of(const char *string)
{
	return excerpt(string, strlen(string));
}
