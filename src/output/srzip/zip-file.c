/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A reader finds a ZIP's entries through the directory and the trailer at the end of the file. So
 * the file is laid out as
 *
 *     entries | a hole | directory | trailer
 *
 * A new entry goes into the hole, unseen, and then appears with one small write at the end. When
 * the hole is used up, one write puts a copy of the directory further out. In the end the directory
 * moves back and the file is truncated. Thus the archive is valid between any two writes.
 *
 * A kill can also cut a write, but only where a page ends. So each full page of the directory ends
 * in padding, and a write that extends the file carries there a spare trailer for the directory as
 * it was before. libzip accepts that, although the trailer does not follow its directory.
 */
#include "output/srzip/zip-file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file-io.h"
#include "base/output-file.h"
#include "output/srzip/zip-records.h"

enum {
	PAGE_BYTES = 4096,
	/* What a directory's page must have left for another record and a spare trailer. */
	RECORD_ROOM = ZIP_MAX_RECORD_BYTES + ZIP_MIN_PADDING + ZIP_MAX_TRAILER_BYTES,
	/* More than readers search for a trailer, so that they cannot find an old one. */
	MIN_HOLE_BYTES = 128 << 10,
	MAX_SPARE_BYTES = 64 << 20,
	/* Bounds the memory for a move. A larger directory takes several writes. */
	MAX_MOVE_BYTES = 16 << 20,
	FIRST_ENTRIES = 2,
};

struct ZipFile {
	char *path;
	int fd;
	bool is_regular;
	uint32_t dos_time;
	uint64_t entries_end;
	ZipDirectory directory;    /* it starts where a page does */
	GByteArray *first_entries; /* until they are written; their records wait in `records` */
	GByteArray *records;
	Deflater *deflater;
};

static bool fail_writing(const ZipFile *zip, GError **error)
{
	if (errno == ESPIPE)
		return fail(error, ERROR_IO, "cannot write %s: a .sr file cannot go into a pipe",
		            zip->path);
	return fail_errno(error, "cannot write %s", zip->path);
}

static uint64_t whole_pages(uint64_t bytes)
{
	return (bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
}

static uint64_t end_of(const ZipDirectory *directory)
{
	return directory->start + directory->size;
}

static bool write_out(ZipFile *zip, GByteArray *bytes, uint64_t offset)
{
	bool is_written = write_fully_at(zip->fd, bytes->data, bytes->len, offset);

	g_byte_array_set_size(bytes, 0);
	return is_written;
}

/* Makes the present directory's trailer the end of the file. */
static bool end_file_here(ZipFile *zip)
{
	uint64_t at = end_of(&zip->directory);

	zip_append_trailer(zip->records, &zip->directory, at);
	return write_out(zip, zip->records, at) &&
	       !ftruncate(zip->fd, (off_t)(at + zip_trailer_size(&zip->directory)));
}

/*
 * `part` holds directory records from `offset` on, and a trailer if they are the last. Puts a spare
 * trailer at each end of a page, or blanks those places.
 */
static void set_spare_trailers(const ZipFile *zip, GByteArray *part, uint64_t offset, bool is_set)
{
	g_autoptr(GByteArray) trailer = g_byte_array_new();
	size_t size = zip_trailer_size(&zip->directory);

	for (uint64_t end = whole_pages(offset + 1); end <= offset + part->len; end += PAGE_BYTES) {
		uint8_t *place = part->data + (end - size - offset);

		zip_append_trailer(g_byte_array_set_size(trailer, 0), &zip->directory, end - size);
		if (is_set)
			memcpy(place, trailer->data, size);
		else
			memset(place, 0, size);
	}
}

/* Writes the directory and its trailer as `copy`, which is clear of the present ones. */
static bool copy_directory(ZipFile *zip, const ZipDirectory *copy, bool has_spare_trailers)
{
	g_autoptr(GByteArray) part = g_byte_array_new();

	for (uint64_t done = 0; done < copy->size; done += MAX_MOVE_BYTES) {
		g_byte_array_set_size(part, (guint)MIN(MAX_MOVE_BYTES, copy->size - done));
		if (!read_fully_at(zip->fd, part->data, part->len, zip->directory.start + done))
			return false;
		if (has_spare_trailers)
			set_spare_trailers(zip, part, copy->start + done, true);
		if (done + part->len == copy->size)
			zip_append_trailer(part, copy, end_of(copy));
		if (!write_out(zip, part, copy->start + done))
			return false;
	}
	return true;
}

/* The hole also keeps room for the directory's last move. */
static bool make_room(ZipFile *zip, size_t entry_size)
{
	ZipDirectory moved = zip->directory;
	uint64_t needed = zip->entries_end + entry_size + moved.size + PAGE_BYTES;

	if (needed <= moved.start)
		return true;
	moved.start = whole_pages(needed + MIN_HOLE_BYTES + 2 * moved.size +
	                          MIN(MAX_SPARE_BYTES, zip->entries_end / 8));
	/* The second copy blanks the spare trailers, before the directory they name is overwritten.
	 */
	if (zip->is_regular && (!copy_directory(zip, &moved, true) ||
	                        (moved.size >= PAGE_BYTES && !copy_directory(zip, &moved, false))))
		return false;
	zip->directory = moved;
	return true;
}

/* Appends the entry's record to `records`, and returns the directory as it will be with it. */
static ZipDirectory add_record(ZipFile *zip, const ZipEntry *entry)
{
	ZipDirectory grown = zip->directory;

	grown.entries++;
	grown.size += zip_directory_record_size(entry);

	size_t left = whole_pages(grown.size) - grown.size, padding = left < RECORD_ROOM ? left : 0;

	grown.size += padding;
	zip_append_directory_record(zip->records, entry, padding);
	return grown;
}

static bool publish(ZipFile *zip, const ZipEntry *entry)
{
	uint64_t at = end_of(&zip->directory);
	ZipDirectory grown = add_record(zip, entry);

	zip_append_trailer(zip->records, &grown, end_of(&grown));
	if (grown.size % PAGE_BYTES == 0) {
		set_spare_trailers(zip, zip->records, at, true);
		if (!write_fully_at(zip->fd, zip->records->data, zip->records->len, at))
			return false;
		set_spare_trailers(zip, zip->records, at, false);
	}
	if (!write_out(zip, zip->records, at))
		return false;
	zip->directory = grown;
	return true;
}

static bool write_entry(ZipFile *zip, const ZipEntry *entry, const uint8_t *deflated)
{
	size_t header_size = zip_local_header_size(entry);

	if (!make_room(zip, header_size + entry->deflated_size))
		return false;
	zip_append_local_header(zip->records, entry);
	if (!write_out(zip, zip->records, entry->offset) ||
	    !write_fully_at(zip->fd, deflated, entry->deflated_size, entry->offset + header_size) ||
	    !publish(zip, entry))
		return false;
	zip->entries_end += header_size + entry->deflated_size;
	return true;
}

/* A write that fails, as on a full disk, may have left a part of itself at the end of the file. */
static bool undo_failed_write(ZipFile *zip)
{
	int cause = errno;

	g_byte_array_set_size(zip->records, 0);
	end_file_here(zip);
	errno = cause;
	return false;
}

static bool write_first_entries(ZipFile *zip)
{
	g_autoptr(GByteArray) archive = g_steal_pointer(&zip->first_entries);

	zip->directory.start = whole_pages(zip->entries_end + zip->directory.size + PAGE_BYTES);
	g_byte_array_set_size(archive, (guint)zip->directory.start);
	memset(archive->data + zip->entries_end, 0, archive->len - zip->entries_end);
	zip_append_trailer(zip->records, &zip->directory, end_of(&zip->directory));
	g_byte_array_append(archive, zip->records->data, zip->records->len);
	g_byte_array_set_size(zip->records, 0);
	return write_out(zip, archive, 0);
}

static bool add_entry(ZipFile *zip, const ZipEntry *entry, const uint8_t *deflated)
{
	g_assert(zip_directory_record_size(entry) <= ZIP_MAX_RECORD_BYTES);
	if (!zip->first_entries)
		return write_entry(zip, entry, deflated) || undo_failed_write(zip);
	zip_append_local_header(zip->first_entries, entry);
	zip->entries_end =
		g_byte_array_append(zip->first_entries, deflated, entry->deflated_size)->len;
	zip->directory = add_record(zip, entry);
	return zip->directory.entries < FIRST_ENTRIES || write_first_entries(zip);
}

bool zip_file_add_deflated(ZipFile *zip, const char *name, const Deflated *deflated, size_t size,
                           GError **error)
{
	ZipEntry entry = { name,           zip->dos_time,        deflated->crc,
		           (uint32_t)size, deflated->bytes->len, zip->entries_end };

	if (deflated->has_failed)
		return fail(error, ERROR_IO, "cannot compress %s for %s", name, zip->path);
	return add_entry(zip, &entry, deflated->bytes->data) || fail_writing(zip, error);
}

bool zip_file_add(ZipFile *zip, const char *name, const void *data, size_t size, GError **error)
{
	const Deflated *deflated = deflater_start(zip->deflater);

	deflater_add_samples(zip->deflater, &(Samples){ .data = data, .size = 1, .count = size },
	                     true);
	return zip_file_add_deflated(zip, name, deflated, size, error);
}

ZipFile *zip_file_create(const char *path, GError **error)
{
	struct stat status;
	int fd = output_file_open(path, O_RDWR, error);

	if (fd < 0)
		return NULL;

	ZipFile *zip = g_new0(ZipFile, 1);

	zip->path = g_strdup(path);
	zip->fd = fd;
	zip->is_regular = !fstat(fd, &status) && S_ISREG(status.st_mode);
	zip->dos_time = zip_time_now();
	zip->first_entries = g_byte_array_new();
	zip->records = g_byte_array_new();
	zip->deflater = deflater_new();
	return zip;
}

static bool close_hole(ZipFile *zip)
{
	ZipDirectory moved = { zip->entries_end, zip->directory.size, zip->directory.entries };

	/* If the disk is full the archive stays as it is, and that is whole too. */
	return !zip->is_regular || !copy_directory(zip, &moved, false) ||
	       !ftruncate(zip->fd, (off_t)(end_of(&moved) + zip_trailer_size(&moved)));
}

bool zip_file_close(ZipFile *zip, GError **error)
{
	bool is_closed = ((!zip->first_entries || write_first_entries(zip)) && close_hole(zip)) ||
	                 fail_writing(zip, error);

	if (close(zip->fd) && is_closed)
		is_closed = fail_writing(zip, error);
	g_byte_array_unref(zip->records);
	deflater_free(zip->deflater);
	g_free(zip->path);
	g_free(zip);
	return is_closed;
}
