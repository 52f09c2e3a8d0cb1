/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/choice.h"

#include <string.h>

#include "base/error.h"

static bool is_among(const char *word, const char *const *words)
{
	while (*words && g_ascii_strcasecmp(word, *words))
		words++;
	return *words;
}

static int compare_answers(const char *choice, const char *word)
{
	static const char *const yes[] = { "yes", "true", "on", "1", NULL };
	static const char *const no[] = { "no", "false", "off", "0", NULL };

	return g_ascii_isdigit(*choice) || !((is_among(choice, yes) && is_among(word, yes)) ||
	                                     (is_among(choice, no) && is_among(word, no)));
}

static int only_match(const char *const *choices, const char *word,
                      int (*compare)(const char *, const char *))
{
	int found = -1;

	for (int i = 0; choices[i]; i++) {
		if (compare(choices[i], word))
			continue;
		if (found >= 0 && !g_str_equal(choices[i], choices[found]))
			return -1;
		found = i;
	}
	return found;
}

int choice_find(const char *const *choices, const char *word, GError **error)
{
	int found = only_match(choices, word, strcmp);

	if (found < 0)
		found = only_match(choices, word, g_ascii_strcasecmp);
	if (found < 0)
		found = only_match(choices, word, compare_answers);
	if (found >= 0)
		return found;

	g_autofree char *list = g_strjoinv(", ", (char **)choices);

	fail(error, ERROR_ARGUMENT, "%s is not one of: %s", excerpt_of(word).text, list);
	return -1;
}
