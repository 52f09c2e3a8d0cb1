/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/srzip/zip-records.h"

#include <stdbool.h>

enum {
	LOCAL_HEADER = 0x04034b50,
	DIRECTORY_RECORD = 0x02014b50,
	END_RECORD = 0x06054b50,
	END_RECORD_64 = 0x06064b50,
	END_LOCATOR_64 = 0x07064b50,
};

enum {
	LOCAL_HEADER_BYTES = 30,
	DIRECTORY_RECORD_BYTES = 46,
	END_RECORD_BYTES = 22,
	END_RECORD_64_REST = 44
};
enum {
	VERSION_DEFLATE = 20,
	VERSION_ZIP64 = 45,
	MADE_ON_UNIX = 3 << 8,
	METHOD_DEFLATE = 8,
	REGULAR_FILE_MODE = 0100644
};

/* Extra fields. The second is that of Android's zipalign, which readers skip. */
enum { FIELD_ZIP64 = 1, FIELD_PADDING = 0xd935, FIELD_HEADER_BYTES = 4 };

static void append(GByteArray *out, unsigned bytes, uint64_t value)
{
	g_byte_array_append(out, (const guint8 *)&value, bytes);
}

uint32_t zip_time_now(void)
{
	g_autoptr(GDateTime) now = g_date_time_new_now_local();
	int date = MAX(0, g_date_time_get_year(now) - 1980) << 9 | g_date_time_get_month(now) << 5 |
	           g_date_time_get_day_of_month(now);
	int time = g_date_time_get_hour(now) << 11 | g_date_time_get_minute(now) << 5 |
	           g_date_time_get_second(now) / 2;

	return (uint32_t)date << 16 | (uint32_t)time;
}

static bool is_far(const ZipEntry *entry)
{
	return entry->offset >= UINT32_MAX;
}

/* The fields that the local header and the directory record share. */
static void append_description(GByteArray *out, const ZipEntry *entry)
{
	append(out, 2, is_far(entry) ? VERSION_ZIP64 : VERSION_DEFLATE);
	append(out, 2, 0); /* flags */
	append(out, 2, METHOD_DEFLATE);
	append(out, 4, entry->dos_time);
	append(out, 4, entry->crc);
	append(out, 4, entry->deflated_size);
	append(out, 4, entry->size);
	append(out, 2, strlen(entry->name));
}

size_t zip_local_header_size(const ZipEntry *entry)
{
	return LOCAL_HEADER_BYTES + strlen(entry->name);
}

void zip_append_local_header(GByteArray *out, const ZipEntry *entry)
{
	append(out, 4, LOCAL_HEADER);
	append_description(out, entry);
	append(out, 2, 0); /* extra fields */
	g_byte_array_append(out, (const guint8 *)entry->name, (guint)strlen(entry->name));
}

static size_t offset_field_size(const ZipEntry *entry)
{
	return is_far(entry) ? FIELD_HEADER_BYTES + sizeof(entry->offset) : 0;
}

size_t zip_directory_record_size(const ZipEntry *entry)
{
	return DIRECTORY_RECORD_BYTES + strlen(entry->name) + offset_field_size(entry);
}

void zip_append_directory_record(GByteArray *out, const ZipEntry *entry, size_t padding)
{
	append(out, 4, DIRECTORY_RECORD);
	append(out, 2, MADE_ON_UNIX | VERSION_ZIP64);
	append_description(out, entry);
	append(out, 2, offset_field_size(entry) + padding);
	append(out, 6, 0); /* comment, disk, internal attributes */
	append(out, 4, (uint64_t)REGULAR_FILE_MODE << 16);
	append(out, 4, MIN(entry->offset, UINT32_MAX));
	g_byte_array_append(out, (const guint8 *)entry->name, (guint)strlen(entry->name));
	if (is_far(entry)) {
		append(out, 2, FIELD_ZIP64);
		append(out, 2, sizeof(entry->offset));
		append(out, 8, entry->offset);
	}
	if (padding) {
		append(out, 2, FIELD_PADDING);
		append(out, 2, padding - FIELD_HEADER_BYTES);
		for (size_t i = FIELD_HEADER_BYTES; i < padding; i++)
			append(out, 1, 0);
	}
}

static bool needs_zip64(const ZipDirectory *directory)
{
	return directory->entries >= UINT16_MAX || directory->start + directory->size >= UINT32_MAX;
}

size_t zip_trailer_size(const ZipDirectory *directory)
{
	return needs_zip64(directory) ? ZIP_MAX_TRAILER_BYTES : END_RECORD_BYTES;
}

void zip_append_trailer(GByteArray *out, const ZipDirectory *directory, uint64_t offset)
{
	if (needs_zip64(directory)) {
		append(out, 4, END_RECORD_64);
		append(out, 8, END_RECORD_64_REST);
		append(out, 2, MADE_ON_UNIX | VERSION_ZIP64);
		append(out, 2, VERSION_ZIP64);
		append(out, 8, 0); /* this disk, the directory's disk */
		append(out, 8, directory->entries);
		append(out, 8, directory->entries);
		append(out, 8, directory->size);
		append(out, 8, directory->start);

		append(out, 4, END_LOCATOR_64);
		append(out, 4, 0); /* its disk */
		append(out, 8, offset);
		append(out, 4, 1); /* disks */
	}
	append(out, 4, END_RECORD);
	append(out, 4, 0); /* this disk, the directory's disk */
	append(out, 2, MIN(directory->entries, UINT16_MAX));
	append(out, 2, MIN(directory->entries, UINT16_MAX));
	append(out, 4, MIN(directory->size, UINT32_MAX));
	append(out, 4, MIN(directory->start, UINT32_MAX));
	append(out, 2, 0); /* comment */
}
