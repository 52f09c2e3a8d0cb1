/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/report/wording.h"

#include <inttypes.h>

enum { MOST_LISTED_LETTERS = 60, SHOWN_DIGITS = 4 };

SiText decimal_text(const char *format, double value)
{
	SiText result;

	g_ascii_formatd(result.text, sizeof(result.text), format, value);
	return result;
}

SiText duration_text(const Recording *recording, double samples)
{
	SiText result;

	if (recording->samplerate)
		return si_rounded(samples / (double)recording->samplerate, SHOWN_DIGITS, "s");
	g_snprintf(result.text, sizeof(result.text), "%.0f sample%s", samples,
	           samples < 1.5 ? "" : "s");
	return result;
}

char *counted(uint64_t count, const char *noun)
{
	return g_strdup_printf("%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

char *shown_name(const char *name)
{
	GString *shown = g_string_new(NULL);

	for (const char *at = name; *at; at = g_utf8_next_char(at))
		g_string_append_unichar(
			shown, g_unichar_isprint(g_utf8_get_char(at)) ? g_utf8_get_char(at) : '?');
	return g_string_free(shown, FALSE);
}

char *list_names(const GPtrArray *names)
{
	GString *list = g_string_new(NULL);
	guint listed = 0;

	for (; listed < names->len && list->len < MOST_LISTED_LETTERS; listed++) {
		g_autofree char *name = shown_name(g_ptr_array_index(names, listed));

		g_string_append_printf(list, "%s%s", listed ? ", " : "", name);
	}
	if (listed < names->len)
		g_string_append_printf(list, " and %u more", names->len - listed);
	return g_string_free(list, FALSE);
}

static void append_value(GString *text, GVariant *value)
{
	if (g_variant_is_of_type(value, G_VARIANT_TYPE_STRING))
		g_string_append(text, g_variant_get_string(value, NULL));
	else if (g_variant_is_of_type(value, G_VARIANT_TYPE_DOUBLE))
		g_string_append(text, decimal_text("%g", g_variant_get_double(value)).text);
	else
		g_string_append_printf(text, "%" PRId64, (int64_t)g_variant_get_int64(value));
}

char *decoder_argument(const Finding *finding)
{
	GString *argument = g_string_new(finding->decoder);

	for (size_t i = 0; i < MOST_PINS; i++)
		if (finding->pins[i].id)
			g_string_append_printf(argument, ":%s=%s", finding->pins[i].id,
			                       finding->pins[i].name);
	for (size_t i = 0; i < finding->option_count; i++) {
		g_string_append_printf(argument, ":%s=", finding->options[i].id);
		append_value(argument, finding->options[i].value);
	}
	return g_string_free(argument, FALSE);
}

char *evidence_text(const Finding *finding)
{
	g_autofree char *count = counted(finding->count, finding->unit);
	g_autofree char *errors =
		finding->errors ? counted(finding->errors, "error") : g_strdup("no errors");
	bool is_deglitched = false;

	for (size_t i = 0; i < MOST_PINS; i++)
		is_deglitched |= finding->pins[i].deglitched > 0;
	return g_strconcat(count, finding->is_excerpt ? " tried, " : ", ", errors,
	                   is_deglitched ? " once the glitches are removed" : "", NULL);
}

/* The form $'...' can spell a character that must not reach the terminal. */
static char *escaped_shell_word(const char *text)
{
	GString *word = g_string_new("$'");

	for (const char *at = text; *at; at++)
		if (g_ascii_isprint(*at) && !strchr("'\\!", *at))
			g_string_append_c(word, *at);
		else
			g_string_append_printf(word, "\\%03o", (unsigned char)*at);
	return g_string_free(g_string_append_c(word, '\''), FALSE);
}

char *shell_word(const char *text)
{
	g_autofree char *shown = shown_name(text);

	if (!g_str_equal(shown, text))
		return escaped_shell_word(text);
	return text[strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+=:,./@%")]
	               ? g_shell_quote(text)
	               : g_strdup(text);
}
