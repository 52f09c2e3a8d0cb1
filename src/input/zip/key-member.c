/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/zip/key-member.h"

#include <inttypes.h>
#include <libsigrok/libsigrok.h>

#include "base/error.h"
#include "input/numbers/units.h"
#include "input/zip/member-reader.h"

bool key_member_read(KeyMember *keys, Archive *archive, const char *name, const char *group_prefix,
                     size_t limit, GError **error)
{
	g_autoptr(GString) text = member_read_text(archive, name, limit, error);
	g_autoptr(GError) cause = NULL;

	*keys = (KeyMember){ g_key_file_new(), name, NULL };
	if (!text)
		return false;
	if (!g_key_file_load_from_data(keys->file, text->str, text->len, G_KEY_FILE_NONE, &cause))
		return fail(error, ERROR_DATA, "'%s' is not a list of keys and values: %s", name,
		            excerpt_of(cause->message).text);

	g_auto(GStrv) groups = g_key_file_get_groups(keys->file, NULL);

	for (char **group = groups; *group && !keys->group; group++)
		if (g_str_has_prefix(*group, group_prefix))
			keys->group = g_strdup(*group);
	return keys->group || fail(error, ERROR_DATA, "'%s' has no section [%.*s]", name,
	                           (int)strcspn(group_prefix, " "), group_prefix);
}

void key_member_clear(KeyMember *keys)
{
	g_clear_pointer(&keys->file, g_key_file_unref);
	g_clear_pointer(&keys->group, g_free);
}

bool key_member_count(const KeyMember *keys, const char *key, uint64_t most, uint64_t *value,
                      GError **error)
{
	g_autofree char *text = g_key_file_get_value(keys->file, keys->group, key, NULL);
	guint64 number;

	if (!text)
		return true;
	if (!g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, most, &number, NULL))
		return fail(error, ERROR_DATA, "in '%s', %s is %s, not a number from 0 to %" PRIu64,
		            keys->name, key, excerpt_of(text).text, most);
	*value = number;
	return true;
}

bool key_member_rate(const KeyMember *keys, uint64_t *rate, GError **error)
{
	g_autofree char *text = g_key_file_get_value(keys->file, keys->group, "samplerate", NULL);

	return !text || !*text ||
	       (g_ascii_isdigit(*text) && sr_parse_sizestring(g_strstrip(text), rate) == SR_OK &&
	        (double)*rate <= MAX_RATE) ||
	       fail(error, ERROR_DATA, "in '%s', samplerate is %s, not a rate such as 20 MHz",
	            keys->name, excerpt_of(text).text);
}

bool key_is_numbered(const char *key, const char *stem, uint64_t *number)
{
	return g_str_has_prefix(key, stem) &&
	       g_ascii_string_to_unsigned(key + strlen(stem), 10, 0, UINT64_MAX, number, NULL);
}
