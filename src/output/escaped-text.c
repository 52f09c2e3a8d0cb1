/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/escaped-text.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

static char *put_control(char *out, gunichar code)
{
	const char *short_form = code == '\n'   ? "\\n"
	                         : code == '\r' ? "\\r"
	                         : code == '\t' ? "\\t"
	                                        : NULL;

	if (short_form)
		return stpcpy(out, short_form);
	return out + g_snprintf(out, ESCAPED_BYTES + 1, "\\u%04X", code);
}

/* Besides the controls, these break a line or turn the text after them around. */
static bool is_control(gunichar code)
{
	return g_unichar_iscntrl(code) || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069);
}

char *put_escaped(char *out, const char *text, size_t size, const char *quote)
{
	for (const char *at = text, *end = text + size; at < end; at++) {
		if (*at == '"') {
			out = stpcpy(out, quote);
		} else if (*at == '\\') {
			out = stpcpy(out, "\\\\");
		} else if (g_ascii_isprint(*at)) {
			*out++ = *at;
		} else {
			gunichar code = *at ? g_utf8_get_char_validated(at, end - at) : 0;

			if (is_control(code)) {
				out = put_control(out, code);
				at = g_utf8_next_char(at) - 1;
			} else {
				*out++ = *at;
			}
		}
	}
	return out;
}
