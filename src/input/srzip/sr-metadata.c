/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/srzip/sr-metadata.h"

#include "base/error.h"
#include "base/log.h"
#include "base/sr-additions.h"
#include "input/zip/key-member.h"
#include "input/zip/member-reader.h"

/* With its space, as in libsigrok: [device-notes] describes no device. */
#define DEVICE_GROUP_PREFIX "device "

enum {
	NEWEST_VERSION = 2,
	MOST_VERSION_BYTES = 256,
	MOST_METADATA_BYTES = 64 << 20,
	MOST_UNITSIZE = UINT16_MAX, /* all that a packet can state */
	MOST_PROBES = 8 * MOST_UNITSIZE,
	MOST_ANALOG_CHANNELS = 16384,
};

static bool check_version(Archive *archive, GError **error)
{
	g_autoptr(GString) text = member_read_text(archive, "version", MOST_VERSION_BYTES, error);
	uint64_t version = text ? g_ascii_strtoull(text->str, NULL, 10) : 0;

	return text && ((version && version <= NEWEST_VERSION) ||
	                fail(error, ERROR_DATA,
	                     "this sigrok session has version %s, and only 1 and 2 are known",
	                     excerpt_of(g_strstrip(text->str)).text));
}

/* Old files have names in their writer's own encoding, which GLib does not take for strings. */
static char *read_text(const KeyMember *keys, const char *key)
{
	char *text = g_key_file_get_string(keys->file, keys->group, key, NULL);

	return text ? text : g_key_file_get_value(keys->file, keys->group, key, NULL);
}

static bool read_names(SrMetadata *metadata, const KeyMember *keys, GError **error)
{
	g_auto(GStrv) all = g_key_file_get_keys(keys->file, keys->group, NULL, NULL);
	GPtrArray *names = metadata->names;
	uint64_t number;

	for (char **key = all; *key; key++) {
		if (!key_is_numbered(*key, "probe", &number) &&
		    !key_is_numbered(*key, "analog", &number))
			continue;
		if (!number || number > names->len)
			return fail(error, ERROR_DATA,
			            "'metadata' names %s, but its totals come to %u channels",
			            excerpt_of(*key).text, names->len);
		g_free(names->pdata[number - 1]);
		names->pdata[number - 1] = read_text(keys, *key);
	}
	return true;
}

static void drop_names_without_bits(SrMetadata *metadata)
{
	size_t dropped = 0;

	for (size_t i = 8 * metadata->unitsize; i < metadata->logic_count; i++) {
		dropped += metadata->names->pdata[i] != NULL;
		g_free(g_steal_pointer(&metadata->names->pdata[i]));
	}
	if (dropped)
		log_notice("%zu of the file's logic channels are left out, as its samples have "
		           "only %zu bits",
		           dropped, 8 * metadata->unitsize);
}

static void mention_other_devices(const KeyMember *keys)
{
	g_auto(GStrv) groups = g_key_file_get_groups(keys->file, NULL);
	unsigned devices = 0;

	for (char **group = groups; *group; group++)
		devices += g_str_has_prefix(*group, DEVICE_GROUP_PREFIX);
	if (devices > 1)
		log_notice("the file describes %u devices, and only the first is read", devices);
}

static bool read_keys(SrMetadata *metadata, const KeyMember *keys, GError **error)
{
	uint64_t probes = 0, analog = 0;

	if (!key_member_rate(keys, &metadata->rate, error) ||
	    !key_member_count(keys, "total probes", MOST_PROBES, &probes, error) ||
	    !key_member_count(keys, "total analog", MOST_ANALOG_CHANNELS, &analog, error))
		return false;

	uint64_t unitsize = (probes + 7) / 8;

	metadata->logic_member = probes ? read_text(keys, "capturefile") : NULL;
	if (metadata->logic_member) {
		if (!key_member_count(keys, "unitsize", MOST_UNITSIZE, &unitsize, error))
			return false;
		if (!unitsize)
			return fail(error, ERROR_DATA, "in 'metadata', unitsize is 0");
		metadata->unitsize = unitsize;
	}
	metadata->logic_count = probes;
	g_ptr_array_set_size(metadata->names, (int)(probes + analog));
	return read_names(metadata, keys, error);
}

static void read_start(SrMetadata *metadata, const KeyMember *keys)
{
	g_autofree char *text = g_key_file_get_value(keys->file, SR_OWN_GROUP, SR_START_KEY, NULL);

	metadata->has_start =
		text && g_ascii_string_to_signed(g_strstrip(text), 10, INT64_MIN, INT64_MAX,
	                                         &metadata->start_ns, NULL);
	if (text && !metadata->has_start)
		log_notice("the start time is left out: in 'metadata' it is %s, not a number of "
		           "nanoseconds",
		           excerpt_of(text).text);
}

static bool has_chunks(const Archive *archive, const char *member)
{
	g_autofree char *first = g_strconcat(member, "-1", NULL);

	return archive_find(archive, member, NULL) || archive_find(archive, first, NULL);
}

/* Some writers count channels that were switched off, and store nothing for them. */
static void settle_unnamed_channels(SrMetadata *metadata, const Archive *archive)
{
	char **names = (char **)metadata->names->pdata;
	size_t first_named = 0;

	while (first_named < metadata->logic_count && !names[first_named])
		first_named++;
	if (first_named == metadata->logic_count && metadata->logic_member &&
	    !has_chunks(archive, metadata->logic_member))
		metadata->unitsize = 0;
	for (size_t i = metadata->logic_count; i < metadata->names->len; i++) {
		g_autofree char *member = sr_analog_member(i);

		if (!names[i] && has_chunks(archive, member))
			names[i] = g_strdup_printf("%zu", i);
	}
}

/* Its samples could not be had at all otherwise, and no number can clash with a name. */
static void number_logic_of_nameless_file(SrMetadata *metadata)
{
	char **names = (char **)metadata->names->pdata;

	for (guint i = 0; i < metadata->names->len; i++)
		if (names[i])
			return;
	for (size_t i = 0; i < MIN(metadata->logic_count, 8 * metadata->unitsize); i++)
		names[i] = g_strdup_printf("%zu", i);
}

char *sr_analog_member(size_t channel)
{
	return g_strdup_printf("analog-1-%zu", channel + 1);
}

bool sr_metadata_read(SrMetadata *metadata, Archive *archive, GError **error)
{
	g_auto(KeyMember) keys = { 0 };

	metadata->names = g_ptr_array_new_with_free_func(g_free);
	if (!check_version(archive, error) ||
	    !key_member_read(&keys, archive, "metadata", DEVICE_GROUP_PREFIX, MOST_METADATA_BYTES,
	                     error) ||
	    !read_keys(metadata, &keys, error))
		return false;
	mention_other_devices(&keys);
	read_start(metadata, &keys);
	drop_names_without_bits(metadata);
	settle_unnamed_channels(metadata, archive);
	number_logic_of_nameless_file(metadata);
	return true;
}

void sr_metadata_clear(SrMetadata *metadata)
{
	g_clear_pointer(&metadata->logic_member, g_free);
	g_clear_pointer(&metadata->names, g_ptr_array_unref);
}
