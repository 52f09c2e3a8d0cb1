/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The text of a trigger on content: "PROTOCOL SETTING... when CONDITION...". */
#pragma once

#include "protocols/conditions.h"
#include "protocols/protocol-settings.h"

typedef struct {
	ProtocolSettings settings; /* its channels are not looked up yet */
	Conditions conditions;
} ContentPattern;

/* Whether the text is meant as one, even if it is wrong. */
bool content_pattern_claims(const char *text);

/* All that can be checked without the settings of -P. */
bool content_pattern_check(const char *text, GError **error);

/*
 * `pattern` starts as all zeros, and is to be cleared whatever the result. Settings that the text
 * leaves out come from the one of `decoders` that fits: these are such as "uart:rx=1", and end with
 * NULL. An error names the word at fault, and gives an example.
 */
bool content_pattern_read(ContentPattern *pattern, const char *text, const char *const *decoders,
                          GError **error);
void content_pattern_clear(ContentPattern *pattern);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ContentPattern, content_pattern_clear)
