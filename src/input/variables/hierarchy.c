/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/variables/hierarchy.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/name-escape.h"
#include "input/numbers/units.h"

enum { MAX_VARIABLES = 1 << 21, MAX_SCOPES = 1 << 21, MAX_NESTING = 1024 };

void hierarchy_init(Hierarchy *hierarchy)
{
	*hierarchy = (Hierarchy){ .variables = g_array_new(FALSE, FALSE, sizeof(Variable)),
		                  .scopes = g_array_new(FALSE, FALSE, sizeof(Scope)),
		                  .texts = g_string_chunk_new(64 << 10) };
	g_array_append_vals(hierarchy->scopes, &(Scope){ .name = "" }, 1);
}

void hierarchy_clear(Hierarchy *hierarchy)
{
	g_array_unref(hierarchy->variables);
	g_array_unref(hierarchy->scopes);
	g_string_chunk_free(hierarchy->texts);
}

bool hierarchy_enter_scope(Hierarchy *hierarchy, const char *name, GError **error)
{
	Scope scope = { g_string_chunk_insert(hierarchy->texts, name), hierarchy->open_scope,
		        hierarchy_scope(hierarchy, hierarchy->open_scope)->depth + 1 };

	if (scope.depth > MAX_NESTING)
		return fail(error, ERROR_DATA, "scopes are nested deeper than the limit of %d",
		            MAX_NESTING);
	if (hierarchy->scopes->len > MAX_SCOPES)
		return fail(error, ERROR_DATA, "there are more scopes than the limit of %d",
		            MAX_SCOPES);
	hierarchy->open_scope = hierarchy->scopes->len;
	g_array_append_val(hierarchy->scopes, scope);
	return true;
}

void hierarchy_leave_scope(Hierarchy *hierarchy)
{
	hierarchy->open_scope = hierarchy_scope(hierarchy, hierarchy->open_scope)->parent;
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

uint64_t range_read(const char *text, BitNumbering *numbering)
{
	int64_t left, right;

	if (!text || *text++ != '[' || !read_index(&text, ':', &left) ||
	    !read_index(&text, ']', &right) || *text)
		return 0;
	*numbering = (BitNumbering){ right, left >= right ? 1 : -1 };
	return (uint64_t)llabs(left - right) + 1;
}

/* Only the last bracket can be the range, and only if it agrees with the width. */
static void number_bits(Variable *variable)
{
	const char *bracket = strrchr(variable->name, '[');
	BitNumbering numbering = { 0 };

	if (range_read(bracket, &numbering) == variable->width) {
		variable->stem_size = (size_t)(bracket - variable->name);
		variable->numbering = numbering;
	} else if (!variable->numbering.step) {
		variable->numbering = (BitNumbering){ 0, 1 };
	}
}

bool hierarchy_declare(Hierarchy *hierarchy, const Declaration *declaration, GError **error)
{
	/* A real has no bits, so some simulators declare a real parameter with none. */
	VariableKind kind = declaration->kind == VARIABLE_PARAMETER && !declaration->width
	                            ? VARIABLE_REAL
	                            : declaration->kind;
	uint64_t width = kind == VARIABLE_REAL     ? 1
	                 : kind == VARIABLE_STRING ? 0
	                                           : declaration->width;

	if (width > MAX_VARIABLE_WIDTH)
		return fail(error, ERROR_DATA, "%s is wider than the limit of %d bits",
		            excerpt_of(declaration->name).text, MAX_VARIABLE_WIDTH);
	if (hierarchy->variables->len == MAX_VARIABLES)
		return fail(error, ERROR_DATA, "there are more variables than the limit of %d",
		            MAX_VARIABLES);

	Variable variable = { .kind = kind,
		              .width = (uint32_t)width,
		              .code = declaration->code,
		              .scope = hierarchy->open_scope,
		              .name = g_string_chunk_insert(hierarchy->texts, declaration->name),
		              .stem_size = strlen(declaration->name) };

	if (width > 1) {
		variable.numbering = declaration->numbering;
		number_bits(&variable);
	}
	hierarchy->code_count = MAX(hierarchy->code_count, variable.code);
	g_array_append_val(hierarchy->variables, variable);
	return true;
}

static void rename_latest(Hierarchy *hierarchy, const char *escaped_name)
{
	Variable *variable =
		&g_array_index(hierarchy->variables, Variable, hierarchy->variables->len - 1);
	g_autofree char *name = name_unescape(escaped_name);

	variable->name = g_string_chunk_insert(hierarchy->texts, name);
	variable->stem_size = strlen(name);
	variable->name_is_final = true;
}

static void set_latest_unit(Hierarchy *hierarchy, const char *escaped_unit)
{
	g_autofree char *unit = name_unescape(escaped_unit);

	g_array_index(hierarchy->variables, Variable, hierarchy->variables->len - 1).unit =
		g_string_chunk_insert_const(hierarchy->texts, unit);
}

/* That variable is no channel. */
static void take_latest_for_frames(Hierarchy *hierarchy)
{
	guint latest = hierarchy->variables->len - 1;

	hierarchy->frame_code = hierarchy_variable(hierarchy, latest)->code;
	g_array_set_size(hierarchy->variables, latest);
}

void hierarchy_read_comment(Hierarchy *hierarchy, char *const *words, size_t count)
{
	const char *third = count > 2 ? words[2] : "";
	bool is_ours = count >= 2 && g_str_equal(words[0], "edgewise");

	/* sigrok: "Acquisition with 7/8 channels at 8 MHz". */
	if (count > 5 && g_str_equal(words[0], "Acquisition") && g_str_equal(words[1], "with") &&
	    !hierarchy->stated_rate_is_exact) {
		g_autofree char *rate = g_strconcat(words[5], count > 6 ? words[6] : "", NULL);

		rate_option_read("", rate, &hierarchy->stated_rate, NULL);
	} else if (is_ours && g_str_equal(words[1], "samplerate")) {
		hierarchy->stated_rate_is_exact =
			rate_option_read("", third, &hierarchy->stated_rate, NULL);
	} else if (is_ours && g_str_equal(words[1], "name") && hierarchy->variables->len) {
		rename_latest(hierarchy, third);
	} else if (is_ours && g_str_equal(words[1], "unit") && hierarchy->variables->len) {
		set_latest_unit(hierarchy, third);
	} else if (is_ours && g_str_equal(words[1], "frames") && count == 2 &&
	           hierarchy->variables->len) {
		take_latest_for_frames(hierarchy);
	} else if (is_ours && g_str_equal(words[1], "trigger") && g_str_equal(third, "dumpon")) {
		hierarchy->dumpon_is_trigger = true;
	} else if (is_ours && g_str_equal(words[1], "start")) {
		hierarchy->has_start = g_ascii_string_to_signed(third, 10, INT64_MIN, INT64_MAX,
		                                                &hierarchy->start_ns, NULL);
	}
}
