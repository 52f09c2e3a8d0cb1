/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/fst/fst-names.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/log.h"
#include "input/fst/fst-unpack.h"

/* A record starts with one of these, or with the type of a variable. */
enum { TAG_ATTRIBUTE = 252, TAG_ATTRIBUTE_END, TAG_SCOPE, TAG_SCOPE_END };

enum {
	TYPE_EVENT = 0,
	TYPE_INTEGER = 1,
	TYPE_PARAMETER = 2,
	TYPE_REAL = 3,
	TYPE_REAL_PARAMETER = 4,
	TYPE_PORT = 18,
	TYPE_REALTIME = 20,
	TYPE_STRING = 21,
	TYPE_INT = 24,
	TYPE_SHORTINT = 25,
	TYPE_LONGINT = 26,
	TYPE_SHORTREAL = 29,
	TYPE_COUNT,
};

enum { MAX_COMMENT_WORDS = 8 };

static const VariableKind kinds[TYPE_COUNT] = {
	[TYPE_EVENT] = VARIABLE_EVENT,         [TYPE_INTEGER] = VARIABLE_INTEGER,
	[TYPE_PARAMETER] = VARIABLE_PARAMETER, [TYPE_REAL] = VARIABLE_REAL,
	[TYPE_REAL_PARAMETER] = VARIABLE_REAL, [TYPE_REALTIME] = VARIABLE_REAL,
	[TYPE_STRING] = VARIABLE_STRING,       [TYPE_INT] = VARIABLE_INTEGER,
	[TYPE_SHORTINT] = VARIABLE_INTEGER,    [TYPE_LONGINT] = VARIABLE_INTEGER,
	[TYPE_SHORTREAL] = VARIABLE_REAL,
};

static FstHandle handle_of(uint8_t type, uint64_t size)
{
	if (kinds[type] == VARIABLE_REAL)
		return (FstHandle){ FST_REAL, sizeof(double) };
	if (kinds[type] == VARIABLE_STRING || !size)
		return (FstHandle){ FST_TEXT, 0 };
	return (FstHandle){ type == TYPE_PORT ? FST_PORT : FST_LETTERS, (uint32_t)size };
}

/* "data [7:0]" is two words in a VCD, which make one name. */
static char *without_spaces(const char *text)
{
	char *name = g_strdup(text), *end = name;

	for (; *text; text++)
		if (!g_ascii_isspace(*text))
			*end++ = *text;
	*end = '\0';
	return name;
}

static bool read_variable(FstCursor *records, uint8_t type, Hierarchy *hierarchy, GArray *handles,
                          GError **error)
{
	fst_take_byte(records); /* its direction */

	g_autofree char *name = without_spaces(fst_take_text(records));
	uint64_t size = fst_take_number(records), alias = fst_take_number(records);

	if (type >= TYPE_COUNT || alias > handles->len || size > UINT32_MAX)
		return fail(error, ERROR_DATA, "the names are damaged at %s",
		            excerpt_of(name).text);

	FstHandle handle = handle_of(type, size);

	if (!alias)
		g_array_append_val(handles, handle);
	return hierarchy_declare(
		hierarchy,
		&(Declaration){ .kind = kinds[type],
	                        .width = type == TYPE_PORT ? fst_port_width(handle.size) : size,
	                        .code = alias ? (uint32_t)alias : handles->len,
	                        .name = name },
		error);
}

static bool read_scope(FstCursor *records, Hierarchy *hierarchy, GError **error)
{
	fst_take_byte(records); /* its kind */

	const char *name = fst_take_text(records);

	fst_take_text(records); /* the module of which it is an instance */
	return hierarchy_enter_scope(hierarchy, name, error);
}

/* Of all attributes, only the comments of a converted VCD matter. */
static void read_attribute(FstCursor *records, Hierarchy *hierarchy)
{
	uint8_t kind = fst_take_byte(records), subkind = fst_take_byte(records);
	const char *text = fst_take_text(records);

	fst_take_number(records);
	if (kind || subkind)
		return;

	g_autofree char *comment = g_strstrip(g_strdup(text));
	g_auto(GStrv) words = g_strsplit_set(comment, " \t\r\n", MAX_COMMENT_WORDS);

	hierarchy_read_comment(hierarchy, words, g_strv_length(words));
}

static bool read_records(FstCursor records, Hierarchy *hierarchy, GArray *handles, GError **error)
{
	for (bool is_fine = true; fst_left(&records);) {
		uint8_t tag = fst_take_byte(&records);

		if (tag == TAG_SCOPE)
			is_fine = read_scope(&records, hierarchy, error);
		else if (tag == TAG_SCOPE_END)
			hierarchy_leave_scope(hierarchy);
		else if (tag == TAG_ATTRIBUTE)
			read_attribute(&records, hierarchy);
		else if (tag != TAG_ATTRIBUTE_END)
			is_fine = read_variable(&records, tag, hierarchy, handles, error);
		if (!is_fine)
			return false;
	}
	return !records.has_overrun || fail(error, ERROR_DATA, "the names are cut short");
}

static bool read_block(const FstFile *fst, Hierarchy *hierarchy, GArray *handles, GError **error)
{
	static const char what[] = "the list of names";
	g_autoptr(GByteArray) bytes = g_byte_array_new();
	g_autofree uint8_t *halfway = NULL;
	FstCursor packed = { 0 };

	if (!fst_file_read(fst, fst->names.start, fst->names.size, bytes, &packed, error))
		return false;

	uint64_t size = fst_take_word(&packed);

	if (fst->names.type == FST_BLOCK_NAMES_LZ4_TWICE) {
		uint64_t halfway_size = fst_take_number(&packed);

		halfway = fst_unpack(FST_LZ4, packed, halfway_size, what, error);
		if (!halfway)
			return false;
		packed = fst_cursor(halfway, halfway_size);
	}

	g_autofree uint8_t *records =
		fst_unpack(fst->names.type == FST_BLOCK_NAMES_GZIP ? FST_DEFLATED : FST_LZ4, packed,
	                   size, what, error);

	return records && read_records(fst_cursor(records, size), hierarchy, handles, error);
}

static bool fail_without_names(const FstFile *fst, const char *side_name, GError **error)
{
	if (fst->damage)
		return fail(error, ERROR_DATA,
		            "%s; the names of the signals come last, and no value can be read "
		            "without them",
		            fst->damage->message);
	if (fst->stated_value_blocks)
		return fail(error, ERROR_DATA,
		            "the file is cut short at byte %" PRIu64 ", before the names of its "
		            "signals, and no value can be read without them",
		            fst->source->size);
	return fail(error, ERROR_DATA,
	            "the simulation did not finish this file, so the names of its signals are in "
	            "%s, which is missing: put that beside the file, and open the file by its name",
	            side_name);
}

bool fst_read_names(const FstFile *fst, const char *path, Hierarchy *hierarchy, GArray *handles,
                    GError **error)
{
	if (fst->names.start)
		return read_block(fst, hierarchy, handles, error) ||
		       fst_blame_block(fst, &fst->names, error);

	g_autofree char *side_path = g_strconcat(path ? path : "NAME.fst", ".hier", NULL);
	g_autofree char *side_name = g_filename_display_basename(side_path);
	g_autofree char *records = NULL;
	gsize size = 0;

	if (!path || !g_file_test(side_path, G_FILE_TEST_IS_REGULAR))
		return fail_without_names(fst, side_name, error);
	if (!g_file_get_contents(side_path, &records, &size, error))
		return false;
	if (!read_records(fst_cursor(records, size), hierarchy, handles, error)) {
		g_prefix_error(error, "%s: ", side_name);
		return false;
	}
	log_notice("the simulation did not finish this file: the names are taken from %s, and "
	           "changes that were not yet written are missing at the end",
	           side_name);
	return true;
}
