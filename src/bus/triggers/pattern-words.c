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

/* Returns where the text goes on, or NULL. */
static const char *read_value(const char *at, PatternWord *word, GError **error)
{
	bool is_quoted = *at == '"' || *at == '\'';
	const char *start = at + is_quoted;
	const char *end = find_unescaped(start, is_quoted ? (char[]){ *at, '\0' } : BLANKS);

	word->value = g_strndup(start, (size_t)(end - start));
	if (is_quoted && !*end) {
		fail(error, ERROR_ARGUMENT,
		     "%s has no closing quote (sigrok-cli splits at a colon, so write that as "
		     "\\x3a)",
		     excerpt_of(at).text);
		return NULL;
	}
	return end + is_quoted;
}

static const char *read_word(const char *at, PatternWord *word, GError **error)
{
	size_t length = strcspn(at, BLANKS "=");
	const char *equals = skip_blanks(at + length);

	word->key = g_strndup(at, length);
	if (*equals != '=')
		return equals;
	/* After "text=" a blank ends an empty value; after "text =" it is just spacing. */
	return read_value(equals > at + length ? skip_blanks(equals + 1) : equals + 1, word, error);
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
