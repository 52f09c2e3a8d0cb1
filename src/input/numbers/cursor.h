/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A place in text that is not terminated, for the parsers of numbers and times. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
	const char *at, *end;
} Cursor;

/* Skips one of the letters and returns it; 0 if none is next. */
static inline char skip_one_of(Cursor *cursor, const char *letters)
{
	for (; *letters && cursor->at < cursor->end; letters++)
		if (*cursor->at == *letters)
			return *cursor->at++;
	return '\0';
}

/* Skips the word if it is next, in any letter case. */
static inline bool skip_word(Cursor *cursor, const char *word)
{
	size_t size = strlen(word);
	bool is_next = (size_t)(cursor->end - cursor->at) >= size &&
	               (*cursor->at | 0x20) == (*word | 0x20) &&
	               !g_ascii_strncasecmp(cursor->at, word, size);

	cursor->at += is_next ? size : 0;
	return is_next;
}
