/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/glimpse.h"

#include <glib.h>

enum { MOST_LETTERS = 52, LEAST_TEXT_WORDS = 3 };

void glimpse_add(Glimpse *glimpse, uint32_t word)
{
	if (glimpse->count < GLIMPSE_WORDS)
		glimpse->words[glimpse->count++] = word;
	else
		glimpse->has_more = true;
}

bool glimpse_varies(const Glimpse *glimpse)
{
	for (size_t i = 2; i < glimpse->count; i++)
		if (glimpse->words[i] != glimpse->words[1])
			return true;
	return false;
}

static bool is_text_character(uint32_t word)
{
	return (word >= ' ' && word <= '~') || word == '\r' || word == '\n' || word == '\t';
}

double glimpse_text_share(const Glimpse *glimpse, uint32_t mask)
{
	size_t characters = 0;

	for (size_t i = 0; i < glimpse->count; i++)
		characters += is_text_character(glimpse->words[i] & mask);
	return glimpse->count >= LEAST_TEXT_WORDS ? (double)characters / (double)glimpse->count : 0;
}

bool glimpse_is_text(const Glimpse *glimpse)
{
	return glimpse_text_share(glimpse, UINT32_MAX) >= 0.9;
}

static void append_character(GString *text, uint32_t word)
{
	if (word == '\r' || word == '\n' || word == '\t')
		g_string_append(text, word == '\r' ? "\\r" : word == '\n' ? "\\n" : "\\t");
	else if (!is_text_character(word))
		g_string_append_printf(text, "\\x%02x", word);
	else
		g_string_append_printf(text, "%s%c", word == '"' || word == '\\' ? "\\" : "",
		                       (char)word);
}

char *glimpse_describe(const Glimpse *glimpse, unsigned word_bits)
{
	bool is_text = (word_bits == 7 || word_bits == 8) && glimpse_is_text(glimpse);
	GString *text = g_string_new(is_text ? "\"" : "");
	size_t shown = 0;

	for (; shown < glimpse->count && text->len < MOST_LETTERS; shown++)
		if (is_text)
			append_character(text, glimpse->words[shown]);
		else
			g_string_append_printf(text, "%s%0*X", shown ? " " : "",
			                       (int)(word_bits + 3) / 4, glimpse->words[shown]);
	g_string_append(text, is_text ? "\"" : "");
	g_string_append(text, shown < glimpse->count || glimpse->has_more ? " ..." : "");
	return g_string_free(text, FALSE);
}
