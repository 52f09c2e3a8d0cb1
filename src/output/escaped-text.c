/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/escaped-text.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

static char *put_control(char *out, uint8_t code)
{
	const char *short_form = code == '\n'   ? "\\n"
	                         : code == '\r' ? "\\r"
	                         : code == '\t' ? "\\t"
	                                        : NULL;

	if (short_form)
		return stpcpy(out, short_form);
	return out + g_snprintf(out, ESCAPED_BYTES + 1, "\\u%04X", code);
}

char *put_escaped(char *out, const char *text, size_t size, const char *quote)
{
	for (const uint8_t *at = (const uint8_t *)text, *end = at + size; at < end; at++) {
		if (*at == '"')
			out = stpcpy(out, quote);
		else if (*at == '\\')
			out = stpcpy(out, "\\\\");
		else if (g_ascii_iscntrl(*at))
			out = put_control(out, *at);
		/* U+0080 to U+009F are controls too. */
		else if (*at == 0xc2 && at + 1 < end && at[1] < 0xa0)
			out = put_control(out, *++at);
		else
			*out++ = (char)*at;
	}
	return out;
}
