/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/sal/sal-meta.h"

#include <json-c/json.h>

#include "base/error.h"
#include "base/late-library.h"
#include "input/zip/key-member.h"
#include "input/zip/level-runs.h"
#include "input/zip/member-reader.h"

#define JSON_LIBRARY "libjson-c.so.5"

enum { MOST_META_BYTES = 4 << 20 };

typedef struct {
	__typeof__(json_tokener_parse) *parse;
	__typeof__(json_object_put) *release;
	__typeof__(json_object_get_type) *type;
	__typeof__(json_object_object_get) *member;
	__typeof__(json_object_array_length) *length;
	__typeof__(json_object_array_get_idx) *item;
	__typeof__(json_object_get_string) *text;
	__typeof__(json_object_get_double) *number;
} Json;

static bool load_library(Json *json, GError **error)
{
	return (json->parse = LATE(JSON_LIBRARY, json_tokener_parse, error)) &&
	       (json->release = LATE(JSON_LIBRARY, json_object_put, error)) &&
	       (json->type = LATE(JSON_LIBRARY, json_object_get_type, error)) &&
	       (json->member = LATE(JSON_LIBRARY, json_object_object_get, error)) &&
	       (json->length = LATE(JSON_LIBRARY, json_object_array_length, error)) &&
	       (json->item = LATE(JSON_LIBRARY, json_object_array_get_idx, error)) &&
	       (json->text = LATE(JSON_LIBRARY, json_object_get_string, error)) &&
	       (json->number = LATE(JSON_LIBRARY, json_object_get_double, error));
}

static size_t length_of(const Json *json, json_object *array)
{
	return json->type(array) == json_type_array ? json->length(array) : 0;
}

static const char *text_at(const Json *json, json_object *object, const char *key)
{
	json_object *value = json->member(object, key);

	return json->type(value) == json_type_string ? json->text(value) : "";
}

/* -1 if there is none. */
static double number_at(const Json *json, json_object *object, const char *key)
{
	json_object *value = json->member(object, key);
	json_type type = json->type(value);

	return type == json_type_int || type == json_type_double ? json->number(value) : -1;
}

/* The number of the digital channel that a row or an entry is about, or -1. */
static int digital_number(const Json *json, json_object *object)
{
	json_object *channel =
		json->member(object, "channel") ? json->member(object, "channel") : object;
	const char *category = text_at(json, channel, "category");
	double number = number_at(
		json, channel, json->member(channel, "deviceChannel") ? "deviceChannel" : "index");

	return g_str_equal(text_at(json, channel, "type"), "Digital") &&
	                       (!*category || g_str_equal(category, "legacy")) && number >= 0 &&
	                       number < MOST_LEVEL_CHANNELS
	               ? (int)number
	               : -1;
}

static SalEntry *find_entry(const SalMeta *meta, int number)
{
	for (guint i = 0; i < meta->digital->len; i++)
		if ((int)g_array_index(meta->digital, SalEntry, i).number == number)
			return &g_array_index(meta->digital, SalEntry, i);
	return NULL;
}

static void add_entry(SalMeta *meta, int number, const char *member)
{
	if (number < 0 || find_entry(meta, number)) {
		meta->others++;
		return;
	}

	SalEntry entry = { (unsigned)number, g_strdup_printf("Channel %d", number),
		           g_strdup(member + (g_str_has_prefix(member, "./") ? 2 : 0)) };

	g_array_append_val(meta->digital, entry);
}

static void read_document(SalMeta *meta, const Json *json, json_object *document)
{
	json_object *entries = json->member(document, "binData"),
		    *data = json->member(document, "data");
	json_object *rows = json->member(data, "rowsSettings");

	for (size_t i = 0; i < length_of(json, entries); i++)
		add_entry(meta, digital_number(json, json->item(entries, i)),
		          text_at(json, json->item(entries, i), "file"));
	for (size_t i = 0; i < length_of(json, rows); i++) {
		SalEntry *entry = find_entry(meta, digital_number(json, json->item(rows, i)));
		const char *name = text_at(json, json->item(rows, i), "name");

		if (entry && *name) {
			g_free(entry->name);
			entry->name = g_strdup(name);
		}
	}
	meta->trigger_time = number_at(json, data, "digitalTriggerTime");
}

static void list_by_names(SalMeta *meta, const Archive *archive)
{
	for (size_t i = 0; i < archive_member_count(archive); i++) {
		const char *name = archive_member(archive, i)->name;
		g_autofree char *stem = g_strndup(name, strcspn(name, "."));
		uint64_t number;

		if (key_is_numbered(stem, "digital-", &number) && number < MOST_LEVEL_CHANNELS)
			add_entry(meta, (int)number, name);
		else
			meta->others += g_str_has_prefix(name, "analog-") ||
			                g_str_has_prefix(name, "instrument-");
	}
}

static int compare_numbers(const void *left, const void *right)
{
	return (int)((const SalEntry *)left)->number - (int)((const SalEntry *)right)->number;
}

static void clear_entry(void *data)
{
	g_free(((SalEntry *)data)->name);
	g_free(((SalEntry *)data)->member);
}

bool sal_meta_read(SalMeta *meta, Archive *archive, GError **error)
{
	Json json;

	*meta = (SalMeta){ .digital = g_array_new(FALSE, FALSE, sizeof(SalEntry)),
		           .trigger_time = -1 };
	g_array_set_clear_func(meta->digital, clear_entry);
	if (!load_library(&json, error))
		return false;

	g_autoptr(GString) text =
		member_read_text(archive, "meta.json", MOST_META_BYTES, &meta->damage);
	json_object *document = text ? json.parse(text->str) : NULL;

	if (text && !document)
		fail(&meta->damage, ERROR_DATA, "'meta.json' is not valid JSON");
	read_document(meta, &json, document);
	json.release(document);
	if (!meta->digital->len && !meta->others)
		list_by_names(meta, archive);
	g_array_sort(meta->digital, compare_numbers);
	return true;
}

void sal_meta_clear(SalMeta *meta)
{
	g_clear_pointer(&meta->digital, g_array_unref);
	g_clear_error(&meta->damage);
}
