/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/name-escape.h"

#include <glib.h>

char *name_escape(const char *name)
{
	g_autofree char *word = g_uri_escape_string(name, "[]()/", TRUE);

	return starts_formula(*word) ? g_strdup_printf("%%%02X%s", (unsigned)*word, word + 1)
	                             : g_steal_pointer(&word);
}

char *name_unescape(const char *word)
{
	char *name = g_uri_unescape_string(word, NULL);

	return name ? name : g_strdup(word);
}
