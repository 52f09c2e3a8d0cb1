/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/vcd/vcd-variable.h"

#include <stdlib.h>

#include "base/error.h"

typedef struct {
	int64_t left, right;
} Range;

static bool read_kind(const char *word, VcdKind *kind)
{
	static const struct {
		const char *word;
		VcdKind kind;
	} kinds[] = {
		{ "wire", VCD_BITS },           { "reg", VCD_BITS },
		{ "logic", VCD_BITS },          { "port", VCD_BITS },
		{ "parameter", VCD_PARAMETER }, { "integer", VCD_INTEGER },
		{ "int", VCD_INTEGER },         { "shortint", VCD_INTEGER },
		{ "longint", VCD_INTEGER },     { "event", VCD_EVENT },
		{ "real", VCD_REAL },           { "realtime", VCD_REAL },
		{ "shortreal", VCD_REAL },      { "real_parameter", VCD_REAL },
		{ "string", VCD_STRING },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
		if (!g_ascii_strcasecmp(word, kinds[i].word)) {
			*kind = kinds[i].kind;
			return true;
		}
	}
	return false;
}

static bool read_index(const char **at, char after, int64_t *index)
{
	char *end;

	*index = g_ascii_strtoll(*at, &end, 10);
	if (end == *at || *end != after || *index < INT32_MIN || *index > INT32_MAX)
		return false;
	*at = end + 1;
	return true;
}

/* Reads text that is "[7:0]" and no more. */
static bool read_range(const char *text, Range *range)
{
	return text && *text++ == '[' && read_index(&text, ':', &range->left) &&
	       read_index(&text, ']', &range->right) && !*text;
}

static uint64_t range_width(Range range)
{
	return (uint64_t)llabs(range.left - range.right) + 1;
}

static bool is_number(const char *word)
{
	return !word[strspn(word, "0123456789")];
}

static BitNumbering numbering_of(Range range)
{
	return (BitNumbering){ range.right, range.left >= range.right ? 1 : -1 };
}

/* Only the last bracket can be the range, and only if it agrees with the width. */
static void number_bits(VcdVariable *variable, const GString *name)
{
	const char *bracket = strrchr(name->str, '[');
	Range range;

	variable->stem_size = name->len;
	if (variable->width < 2 || variable->kind == VCD_REAL || variable->kind == VCD_STRING)
		return;
	if (read_range(bracket, &range) && range_width(range) == variable->width) {
		variable->stem_size = (size_t)(bracket - name->str);
		variable->numbering = numbering_of(range);
	} else if (!variable->numbering.step) {
		variable->numbering = (BitNumbering){ 0, 1 };
	}
}

/* Finds the width and the code, and returns the index of the name's first word. */
static size_t read_fields(char **words, size_t count, VcdDeclaration *declaration, uint64_t *width)
{
	VcdVariable *variable = &declaration->variable;
	Range range;
	bool has_kind = read_kind(words[0], &variable->kind) ||
	                (count >= 4 && is_number(words[1]) && !is_number(words[0]));
	size_t at = has_kind;
	char *rest;

	if (!has_kind)
		declaration->repair = "it has no kind, and is read as a wire";
	if (count >= at + 3 && read_range(words[at], &range)) {
		/* Extended VCD has the range in place of the width. */
		*width = range_width(range);
		variable->numbering = *width > 1 ? numbering_of(range) : (BitNumbering){ 0 };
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
	*width = read_range(strrchr(words[count - 1], '['), &range) ? range_width(range) : 1;
	return at + 1;
}

bool vcd_variable_read(char **words, size_t count, VcdDeclaration *declaration, GError **error)
{
	VcdVariable *variable = &declaration->variable;
	uint64_t width = 0;
	size_t first_name_word =
		count >= 2 ? read_fields(words, count, declaration, &width) : count;

	if (first_name_word >= count) {
		g_autoptr(GString) text = g_string_new("$var");

		for (size_t i = 0; i < count; i++)
			g_string_append_printf(text, " %s", words[i]);
		return fail(error, ERROR_DATA, "%s must have a kind, a width, a code and a name",
		            excerpt_of(text->str).text);
	}
	for (size_t i = first_name_word; i < count; i++)
		g_string_append(declaration->name, words[i]);
	if (variable->kind == VCD_REAL || variable->kind == VCD_STRING)
		width = variable->kind == VCD_REAL;
	if (width > VCD_MAX_WIDTH)
		return fail(error, ERROR_DATA, "%s is wider than the limit of %d bits",
		            excerpt_of(declaration->name->str).text, VCD_MAX_WIDTH);
	variable->width = (uint32_t)width;
	number_bits(variable, declaration->name);
	return true;
}
