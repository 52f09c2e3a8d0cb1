/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/zip/archive.h"

#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "input/zip/libzip-source.h"
#include "input/zip/local-headers.h"

struct Archive {
	const SeekableFile *file;
	zip_t *directory; /* NULL if it is lost */
	GMutex lock;      /* for libzip, which serves one thread at a time */
	GArray *members;
	GStringChunk *names;
	GHashTable *by_name;
	GHashTable *series_sizes; /* a name without its last digits -> how many have it */
};

static void list_directory(Archive *archive)
{
	zip_stat_t entry;

	for (zip_uint64_t i = 0; !zip_stat_index(archive->directory, i, ZIP_FL_ENC_RAW, &entry);
	     i++) {
		/* libzip itself undoes the rarer methods, so to us those members are stored. */
		bool is_deflated = entry.comp_method == ZIP_CM_DEFLATE;
		Member member = { .name = entry.name,
			          .size = entry.size,
			          .packed_size = is_deflated ? entry.comp_size : entry.size,
			          .place = i,
			          .crc = entry.crc,
			          .method = is_deflated ? METHOD_DEFLATED : METHOD_STORED };

		g_array_append_val(archive->members, member);
	}
}

static bool list_members(Archive *archive, const char *kind, GError **error)
{
	char start[4];

	if (!seekable_file_read(archive->file, 0, start, sizeof(start), error))
		return false;
	archive->directory = libzip_open(archive->file);
	if (archive->directory)
		list_directory(archive);
	else if (starts_like_zip(start, sizeof(start)))
		local_headers_list(archive->file, archive->members, archive->names);
	else
		return fail(error, ERROR_DATA, "this is not %s: it is no ZIP archive", kind);
	return true;
}

Archive *archive_open(const SeekableFile *file, const char *kind, GError **error)
{
	g_autoptr(Archive) archive = g_new0(Archive, 1);

	archive->file = file;
	g_mutex_init(&archive->lock);
	archive->members = g_array_new(FALSE, FALSE, sizeof(Member));
	archive->names = g_string_chunk_new(4096);
	archive->by_name = g_hash_table_new(g_str_hash, g_str_equal);
	if (!list_members(archive, kind, error))
		return NULL;
	/* Of two with one name the first counts, as in libzip. */
	for (size_t i = archive->members->len; i--;)
		g_hash_table_insert(archive->by_name, (char *)archive_member(archive, i)->name,
		                    (void *)archive_member(archive, i));
	return g_steal_pointer(&archive);
}

void archive_free(Archive *archive)
{
	if (!archive)
		return;
	g_clear_pointer(&archive->series_sizes, g_hash_table_unref);
	g_hash_table_unref(archive->by_name);
	g_string_chunk_free(archive->names);
	g_array_unref(archive->members);
	g_clear_pointer(&archive->directory, zip_discard);
	g_mutex_clear(&archive->lock);
	g_free(archive);
}

bool archive_check_whole(const Archive *archive, GError **error)
{
	size_t count = archive_member_count(archive);
	const Member *last = count ? archive_member(archive, count - 1) : NULL;

	if (archive->directory)
		return true;
	if (last && !last->is_cut)
		return fail(error, ERROR_DATA,
		            "the file is cut short or damaged after %s, at byte %" PRIu64
		            ": it has no ZIP directory",
		            excerpt_of(last->name).text, last->place + last->packed_size);
	return fail(error, ERROR_DATA, "the file is cut short at byte %" PRIu64 ", in %s",
	            archive->file->size, last ? excerpt_of(last->name).text : "its first member");
}

size_t archive_member_count(const Archive *archive)
{
	return archive->members->len;
}

const Member *archive_member(const Archive *archive, size_t index)
{
	return &g_array_index(archive->members, Member, index);
}

const Member *archive_find(const Archive *archive, const char *name, GError **error)
{
	const Member *member = g_hash_table_lookup(archive->by_name, name);

	if (!member && !archive_check_whole(archive, error))
		g_prefix_error(error, "%s is missing, as ", excerpt_of(name).text);
	else if (!member)
		fail(error, ERROR_DATA, "%s is missing from the file", excerpt_of(name).text);
	return member;
}

static void count_series(Archive *archive)
{
	GHashTableIter each;
	void *key;

	archive->series_sizes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (g_hash_table_iter_init(&each, archive->by_name);
	     g_hash_table_iter_next(&each, &key, NULL);) {
		const char *name = key;
		size_t size = strlen(name);

		while (size && g_ascii_isdigit(name[size - 1]))
			size--;
		if (!name[size])
			continue;

		char *prefix = g_strndup(name, size);
		size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(archive->series_sizes, prefix));

		g_hash_table_insert(archive->series_sizes, prefix, GSIZE_TO_POINTER(count + 1));
	}
}

GPtrArray *archive_find_series(Archive *archive, const char *prefix, unsigned first, uint64_t least,
                               GError **error)
{
	GPtrArray *series = g_ptr_array_new();
	g_autoptr(GString) name = g_string_new(NULL);

	if (!archive->series_sizes)
		count_series(archive);

	size_t listed = GPOINTER_TO_SIZE(g_hash_table_lookup(archive->series_sizes, prefix));

	/* Members that are numbered below the first are no part of the series. */
	for (unsigned number = 0; number < first; number++) {
		g_string_printf(name, "%s%u", prefix, number);
		listed -= archive_find(archive, name->str, NULL) != NULL;
	}
	least = MAX(least, listed);
	while (series->len < least) {
		g_string_printf(name, "%s%u", prefix, first + series->len);

		const Member *member = archive_find(archive, name->str, error);

		if (!member)
			break;
		g_ptr_array_add(series, (void *)member);
	}
	return series;
}

PackedReader packed_reader_begin(Archive *archive, const Member *member)
{
	return (PackedReader){ archive, member, member->packed_size, NULL };
}

void packed_reader_clear(PackedReader *reader)
{
	if (!reader->opened)
		return;
	g_mutex_lock(&reader->archive->lock);
	zip_fclose(g_steal_pointer(&reader->opened));
	g_mutex_unlock(&reader->archive->lock);
}

static bool read_through_directory(PackedReader *reader, void *bytes, size_t size, GError **error)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reader->archive->lock);
	zip_t *directory = reader->archive->directory;
	const Member *member = reader->member;

	if (!reader->opened)
		reader->opened =
			zip_fopen_index(directory, member->place,
		                        member->method == METHOD_DEFLATED ? ZIP_FL_COMPRESSED : 0);

	zip_int64_t got = reader->opened ? zip_fread(reader->opened, bytes, size) : -1;

	return got == (zip_int64_t)size ||
	       fail(error, ERROR_DATA, "cannot read %s: %s", excerpt_of(member->name).text,
	            !reader->opened ? zip_strerror(directory)
	            : got < 0       ? zip_file_strerror(reader->opened)
	                            : "it is shorter than stated");
}

bool packed_read(PackedReader *reader, void *bytes, size_t size, GError **error)
{
	uint64_t offset = reader->member->packed_size - reader->left;

	reader->left -= size;
	return reader->archive->directory
	               ? read_through_directory(reader, bytes, size, error)
	               : seekable_file_read(reader->archive->file, reader->member->place + offset,
	                                    bytes, size, error);
}

uint8_t *archive_read_packed(Archive *archive, const Member *member, size_t spare)
{
	g_auto(PackedReader) reader = packed_reader_begin(archive, member);

	if (!member->packed_size || member->packed_size > archive->file->size)
		return NULL;

	g_autofree uint8_t *packed = g_malloc(member->packed_size + spare);

	memset(packed + member->packed_size, 0, spare);
	return packed_read(&reader, packed, member->packed_size, NULL) ? g_steal_pointer(&packed)
	                                                               : NULL;
}
