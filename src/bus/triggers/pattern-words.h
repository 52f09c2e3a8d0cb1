/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Splits a trigger pattern into its words: `error`, `id=5`, `id = 5`, `text="kernel panic"`. */
#pragma once

#include <glib.h>

typedef struct {
	char *key;
	char *value; /* without its quotes, but with its backslashes; NULL for a bare word */
} PatternWord;

/* An array of PatternWord, or NULL. */
GArray *pattern_words_split(const char *text, GError **error);
