/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/dsl/dsl-header.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/log.h"
#include "input/zip/key-member.h"

#define WAY_OUT "In DSView, export it as CSV (File > Export), and open that"

enum { MOST_HEADER_BYTES = 1 << 20, NEWEST_VERSION = 3 };
enum { MODE_LOGIC, MODE_OSCILLOSCOPE, MODE_LOGGER };

static bool check_kind(const KeyMember *keys, Archive *archive, GError **error)
{
	KeyMember version_keys = { keys->file, keys->name, "version" };
	uint64_t mode = MODE_LOGIC, version = 0;

	if (!key_member_count(keys, "device mode", UINT32_MAX, &mode, error) ||
	    !key_member_count(&version_keys, "version", UINT32_MAX, &version, error))
		return false;
	if (mode > MODE_LOGGER)
		return fail(error, ERROR_DATA,
		            "this DSView file is of mode %" PRIu64 ", which is unknown. " WAY_OUT,
		            mode);
	if (mode != MODE_LOGIC)
		return fail(error, ERROR_DATA,
		            "this DSView file is of the %s mode, and only logic captures can be "
		            "read. " WAY_OUT,
		            mode == MODE_OSCILLOSCOPE ? "oscilloscope" : "data logger");
	if (version > NEWEST_VERSION)
		return fail(error, ERROR_DATA,
		            "this DSView file has version %" PRIu64
		            ", and only 2 and 3 are known. " WAY_OUT,
		            version);
	return !archive_find(archive, "data", NULL) ||
	       fail(error, ERROR_DATA,
	            "this file has the layout of DSView 0.9.6 and older, which cannot be "
	            "read. " WAY_OUT);
}

static bool read_names(DslHeader *header, const KeyMember *keys, GError **error)
{
	g_auto(GStrv) all = g_key_file_get_keys(keys->file, keys->group, NULL, NULL);
	bool has_any = false;
	uint64_t number;

	g_ptr_array_set_size(header->names, MOST_LEVEL_CHANNELS);
	for (char **key = all; *key; key++) {
		if (!key_is_numbered(*key, "probe", &number))
			continue;
		if (number >= MOST_LEVEL_CHANNELS)
			return fail(error, ERROR_DATA,
			            "'header' names %s, and the limit is %d channels",
			            excerpt_of(*key).text, MOST_LEVEL_CHANNELS);

		/* DSView writes names as they are, with no escapes. */
		g_autofree char *name = g_key_file_get_value(keys->file, keys->group, *key, NULL);

		g_free(header->names->pdata[number]);
		header->names->pdata[number] = *g_strstrip(name)
		                                       ? g_steal_pointer(&name)
		                                       : g_strdup_printf("%" PRIu64, number);
		has_any = true;
	}
	return has_any || fail(error, ERROR_DATA, "'header' names no channel");
}

bool dsl_header_read(DslHeader *header, Archive *archive, GError **error)
{
	g_auto(KeyMember) keys = { 0 };

	*header = (DslHeader){ .samples = UINT64_MAX,
		               .names = g_ptr_array_new_with_free_func(g_free) };
	if (!key_member_read(&keys, archive, "header", "header", MOST_HEADER_BYTES, error) ||
	    !check_kind(&keys, archive, error) || !key_member_rate(&keys, &header->rate, error) ||
	    !key_member_count(&keys, "total samples", INT64_MAX, &header->samples, error) ||
	    !key_member_count(&keys, "total blocks", UINT32_MAX, &header->blocks, error) ||
	    !key_member_count(&keys, "trigger pos", UINT64_MAX, &header->trigger, error) ||
	    !read_names(header, &keys, error))
		return false;
	/* A file without a time has a negative one, which is no damage. */
	key_member_count(&keys, "trigger time", INT64_MAX, &header->trigger_ms, NULL);
	/* That is what DSView writes when there was no trigger. */
	if (!header->trigger)
		header->trigger = NO_TRIGGER;
	if (!header->rate)
		log_notice("the file gives no sample rate, so decoders that measure time will not "
		           "work");
	return true;
}

void dsl_header_clear(DslHeader *header)
{
	g_clear_pointer(&header->names, g_ptr_array_unref);
}
