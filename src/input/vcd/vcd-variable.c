/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/vcd/vcd-variable.h"

#include "base/error.h"

static bool read_kind(const char *word, VariableKind *kind)
{
	static const struct {
		const char *word;
		VariableKind kind;
	} kinds[] = {
		{ "wire", VARIABLE_BITS },           { "reg", VARIABLE_BITS },
		{ "logic", VARIABLE_BITS },          { "port", VARIABLE_BITS },
		{ "parameter", VARIABLE_PARAMETER }, { "integer", VARIABLE_INTEGER },
		{ "int", VARIABLE_INTEGER },         { "shortint", VARIABLE_INTEGER },
		{ "longint", VARIABLE_INTEGER },     { "event", VARIABLE_EVENT },
		{ "real", VARIABLE_REAL },           { "realtime", VARIABLE_REAL },
		{ "shortreal", VARIABLE_REAL },      { "real_parameter", VARIABLE_REAL },
		{ "string", VARIABLE_STRING },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
		if (!g_ascii_strcasecmp(word, kinds[i].word)) {
			*kind = kinds[i].kind;
			return true;
		}
	}
	return false;
}

static bool is_number(const char *word)
{
	return !word[strspn(word, "0123456789")];
}

/* Finds the width and the code, and returns the index of the name's first word. */
static size_t read_fields(char **words, size_t count, VcdDeclaration *declaration)
{
	Declaration *variable = &declaration->declared;
	uint64_t *width = &variable->width;
	bool has_kind = read_kind(words[0], &variable->kind) ||
	                (count >= 4 && is_number(words[1]) && !is_number(words[0]));
	size_t at = has_kind;
	char *rest;

	if (!has_kind)
		declaration->repair = "it has no kind, and is read as a wire";
	/* Extended VCD has the range in place of the width. */
	*width = count >= at + 3 ? range_read(words[at], &variable->numbering) : 0;
	if (*width) {
		declaration->code = words[at + 1];
		return at + 2;
	}
	*width = g_ascii_strtoull(words[at], &rest, 10);
	if (count >= at + 3 && is_number(words[at])) {
		declaration->code = words[at + 1];
		return at + 2;
	}
	/* "10" is then one bit with the code 0. */
	if (declaration->glues_widths && !*rest && *words[at] == '1') {
		*width = 1;
		rest = words[at] + 1;
	}
	if (has_kind && g_ascii_isdigit(*words[at]) && *rest) {
		declaration->glues_widths = true;
		declaration->repair = "its width and its code are one word, and are read apart";
		declaration->code = rest;
		return at + 1;
	}
	/* Three fields that start like a width hold a damaged one, not a missing one. */
	if (count >= at + 3 && *words[at + 2] != '[')
		return count;
	declaration->repair = "it has no width, so its range is used, or else one bit";
	declaration->code = words[at];
	*width = range_read(strrchr(words[count - 1], '['), &variable->numbering);
	*width = MAX(1, *width);
	return at + 1;
}

bool vcd_variable_read(char **words, size_t count, VcdDeclaration *declaration, GError **error)
{
	size_t first_name_word = count >= 2 ? read_fields(words, count, declaration) : count;

	if (first_name_word >= count) {
		g_autoptr(GString) text = g_string_new("$var");

		for (size_t i = 0; i < count; i++)
			g_string_append_printf(text, " %s", words[i]);
		return fail(error, ERROR_DATA, "%s must have a kind, a width, a code and a name",
		            excerpt_of(text->str).text);
	}
	for (size_t i = first_name_word; i < count; i++)
		g_string_append(declaration->name, words[i]);
	return true;
}
