/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/triggers/pattern-words.h"

#include <string.h>

#include "base/error.h"

#define BLANKS " \t\r\n"

static void clear_word(void *data)
{
	PatternWord *word = data;

	g_free(word->key);
	g_free(word->value);
}

static const char *skip_blanks(const char *at)
{
	return at + strspn(at, BLANKS);
}

/* The first of `ends` that has no backslash before it, or the end of the text. */
static const char *find_unescaped(const char *at, const char *ends)
{
	while (*at && !strchr(ends, *at))
		at += at[0] == '\\' && at[1] ? 2 : 1;
	return at;
}

static bool is_quote(char character)
{
	return character == '"' || character == '\'';
}

/* Each of these three returns where the text goes on, or NULL. */
static const char *read_quoted(const char *at, PatternWord *word, GError **error)
{
	const char *end = find_unescaped(at + 1, (char[]){ *at, '\0' });

	word->value = g_strndup(at + 1, (size_t)(end - at - 1));
	if (*end)
		return end + 1 + (end[1] == ',');
	fail(error, ERROR_ARGUMENT,
	     "%s has no closing quote (sigrok-cli splits at a colon, so write that as \\x3a)",
	     excerpt_of(at).text);
	return NULL;
}

/* Commas may part the words, and == may stand for =. But either might belong to a text. */
static const char *read_unquoted(const char *at, PatternWord *word, GError **error)
{
	const char *end = find_unescaped(at, BLANKS);
	bool is_doubled = *at == '=', has_comma = end > at && end[-1] == ',' && *skip_blanks(end);

	if ((is_doubled || has_comma) && !g_ascii_strcasecmp(word->key, "text")) {
		fail(error, ERROR_ARGUMENT,
		     "the %s may or may not belong to the text; put the text in quotes",
		     is_doubled ? "second =" : "comma");
		return NULL;
	}
	word->value = g_strndup(at + is_doubled, (size_t)(end - at - is_doubled - has_comma));
	return end;
}

static const char *read_word(const char *at, PatternWord *word, GError **error)
{
	size_t length = strcspn(at, BLANKS "=");
	const char *equals = skip_blanks(at + length);

	if (*equals != '=') {
		word->key = g_strndup(at, length - (length > 1 && at[length - 1] == ','));
		return equals;
	}
	word->key = g_strndup(at, length);

	const char *value = skip_blanks(equals + 1);

	/* In "text= error" the value is missing, as where a shell's variable was empty. */
	if (equals == at + length && g_ascii_isalpha(*value))
		value = equals + 1;
	return is_quote(*value) ? read_quoted(value, word, error)
	                        : read_unquoted(value, word, error);
}

GArray *pattern_words_split(const char *text, GError **error)
{
	g_autoptr(GArray) words = g_array_new(FALSE, TRUE, sizeof(PatternWord));

	g_array_set_clear_func(words, clear_word);
	for (const char *at = skip_blanks(text); *at; at = skip_blanks(at)) {
		g_array_set_size(words, words->len + 1);
		at = read_word(at, &g_array_index(words, PatternWord, words->len - 1), error);
		if (!at)
			return NULL;
	}
	return g_steal_pointer(&words);
}
