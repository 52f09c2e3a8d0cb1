/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/command-line.h"

static GStrv read_words(void)
{
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();
	g_autofree char *text = NULL;
	gsize size = 0;

	g_file_get_contents("/proc/self/cmdline", &text, &size, NULL);
	for (gsize at = 0; at < size; at += strlen(text + at) + 1)
		g_strv_builder_add(words, text + at);
	return g_strv_builder_end(words);
}

static void parse_option(GOptionEntry option)
{
	const GOptionEntry entries[] = { option, G_OPTION_ENTRY_NULL };
	g_autoptr(GOptionContext) context = g_option_context_new(NULL);
	g_auto(GStrv) words = read_words();

	g_option_context_set_help_enabled(context, FALSE);
	g_option_context_set_ignore_unknown_options(context, TRUE);
	g_option_context_add_main_entries(context, entries, NULL);
	g_option_context_parse_strv(context, &words, NULL);
}

GStrv command_line_values(char short_name, const char *long_name)
{
	GStrv values = NULL;

	/* As file names, the values keep their bytes in any locale. */
	parse_option((GOptionEntry){ .long_name = long_name,
	                             .short_name = short_name,
	                             .arg = G_OPTION_ARG_FILENAME_ARRAY,
	                             .arg_data = &values });
	return values ? values : g_new0(char *, 1);
}

bool command_line_has_flag(const char *long_name)
{
	gboolean is_given = FALSE;

	parse_option((GOptionEntry){ .long_name = long_name, .arg_data = &is_given });
	return is_given;
}
