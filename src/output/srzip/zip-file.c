/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A reader finds a ZIP's entries through the directory and the trailer at the end of the file. So
 * the file is laid out as
 *
 *     entries | a hole | directory | trailer
 *
 * A new entry goes into the hole, unseen, and then appears with one small write at the end. Linux
 * does not cut a write that lies within a page, so the trailer never crosses one. When the hole is
 * used up the directory moves further out, and in the end it moves back and the file is truncated.
 */
#include "output/srzip/zip-file.h"

#include <errno.h>
#include <fcntl.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file-io.h"
#include "output/srzip/zip-records.h"

enum {
	PAGE_BYTES = 4096,
	/* More than readers search for a trailer, so that they cannot find an old one. */
	MIN_HOLE_BYTES = 128 << 10,
	MAX_SPARE_BYTES = 64 << 20,
	COPY_BYTES = 64 << 10,
};

struct ZipFile {
	char *path;
	int fd;
	bool is_regular;
	uint32_t dos_time;
	uint64_t entries_end;
	ZipDirectory directory;
	GByteArray *records, *deflated;
	struct isal_zstream deflater;
	uint8_t level_buffer[ISAL_DEF_LVL1_DEFAULT];
};

static bool fail_writing(const ZipFile *zip, GError **error)
{
	if (errno == ESPIPE)
		return fail(error, ERROR_IO, "cannot write %s: a .sr file cannot go into a pipe",
		            zip->path);
	return fail_errno(error, "cannot write %s", zip->path);
}

static bool write_records(ZipFile *zip, uint64_t offset)
{
	bool is_written = write_fully_at(zip->fd, zip->records->data, zip->records->len, offset);

	g_byte_array_set_size(zip->records, 0);
	return is_written;
}

static bool write_trailer(ZipFile *zip, const ZipDirectory *directory, uint64_t offset)
{
	zip_append_trailer(zip->records, directory, offset);
	return write_records(zip, offset);
}

/* Writes the directory and its trailer at `start`, which is clear of the present ones. */
static bool copy_directory(ZipFile *zip, uint64_t start)
{
	ZipDirectory copy = { start, zip->directory.size, zip->directory.entries };
	uint8_t block[COPY_BYTES];

	for (uint64_t done = 0; zip->is_regular && done < copy.size; done += COPY_BYTES) {
		size_t size = MIN(COPY_BYTES, copy.size - done);

		if (!read_fully_at(zip->fd, block, size, zip->directory.start + done) ||
		    !write_fully_at(zip->fd, block, size, start + done))
			return false;
	}
	return write_trailer(zip, &copy, start + copy.size);
}

/* The hole also keeps room for the directory's last move. */
static bool make_room(ZipFile *zip, size_t entry_size)
{
	ZipDirectory *directory = &zip->directory;
	uint64_t needed = zip->entries_end + entry_size + directory->size + PAGE_BYTES;

	if (needed <= directory->start)
		return true;

	uint64_t spare =
		MIN_HOLE_BYTES + 2 * directory->size + MIN(MAX_SPARE_BYTES, zip->entries_end / 8);
	uint64_t end = (needed + spare + directory->size) / PAGE_BYTES * PAGE_BYTES;

	/* The file's new end first points to the old directory. */
	if (!write_trailer(zip, directory, end) || !copy_directory(zip, end - directory->size))
		return false;
	directory->start = end - directory->size;
	return true;
}

static bool publish(ZipFile *zip, const ZipEntry *entry)
{
	ZipDirectory grown = zip->directory;
	uint64_t at = grown.start + grown.size, page_end = (at / PAGE_BYTES + 1) * PAGE_BYTES;
	size_t size = zip_directory_record_size(entry), padding = 0;
	bool crosses_page = at + size + ZIP_MAX_TRAILER_BYTES > page_end;

	if (crosses_page && at + size < page_end)
		padding = MAX(ZIP_MIN_PADDING, page_end - at - size);
	grown.size += size + padding;
	grown.entries++;

	uint64_t trailer_at = grown.start + grown.size;

	/*
	 * A write that crosses a page can be cut, so a trailer for the old entries goes beyond it
	 * first.
	 */
	if (crosses_page && !write_trailer(zip, &zip->directory, trailer_at))
		return false;
	zip_append_directory_record(zip->records, entry, padding);
	zip_append_trailer(zip->records, &grown, trailer_at);
	if (!write_records(zip, at))
		return false;
	zip->directory = grown;
	return true;
}

static size_t deflate_into_buffer(ZipFile *zip, const void *data, size_t size)
{
	struct isal_zstream *deflater = &zip->deflater;

	/* Data that does not shrink is stored, with five bytes for each 64 KiB. */
	g_byte_array_set_size(zip->deflated, (guint)(size + size / 1024 + 1024));
	isal_deflate_stateless_init(deflater);
	deflater->level = 1;
	deflater->level_buf = zip->level_buffer;
	deflater->level_buf_size = sizeof(zip->level_buffer);
	deflater->end_of_stream = 1;
	deflater->next_in = (uint8_t *)data;
	deflater->avail_in = (uint32_t)size;
	deflater->next_out = zip->deflated->data;
	deflater->avail_out = zip->deflated->len;
	return isal_deflate_stateless(deflater) == COMP_OK ? deflater->total_out : 0;
}

bool zip_file_add(ZipFile *zip, const char *name, const void *data, size_t size, GError **error)
{
	ZipEntry entry = { name,
		           zip->dos_time,
		           crc32_gzip_refl(0, data, size),
		           (uint32_t)size,
		           (uint32_t)deflate_into_buffer(zip, data, size),
		           zip->entries_end };
	size_t header_size = zip_local_header_size(&entry);

	if (!entry.deflated_size)
		return fail(error, ERROR_IO, "cannot compress %s for %s", name, zip->path);
	if (!make_room(zip, header_size + entry.deflated_size))
		return fail_writing(zip, error);
	zip_append_local_header(zip->records, &entry);
	if (!write_records(zip, entry.offset) ||
	    !write_fully_at(zip->fd, zip->deflated->data, entry.deflated_size,
	                    entry.offset + header_size) ||
	    !publish(zip, &entry))
		return fail_writing(zip, error);
	zip->entries_end += header_size + entry.deflated_size;
	return true;
}

ZipFile *zip_file_create(const char *path, GError **error)
{
	struct stat status;
	int fd = create_file(path, O_RDWR);

	if (fd < 0) {
		fail_errno(error, "cannot write %s", path);
		return NULL;
	}

	ZipFile *zip = g_new0(ZipFile, 1);

	zip->path = g_strdup(path);
	zip->fd = fd;
	zip->is_regular = !fstat(fd, &status) && S_ISREG(status.st_mode);
	zip->dos_time = zip_time_now();
	zip->records = g_byte_array_new();
	zip->deflated = g_byte_array_new();
	return zip;
}

static bool close_hole(ZipFile *zip)
{
	ZipDirectory moved = { zip->entries_end, zip->directory.size, zip->directory.entries };
	uint64_t trailer_at = moved.start + moved.size;

	if (!zip->is_regular)
		return true;
	/* If the disk is full the archive stays as it is, and that is whole too. */
	return !copy_directory(zip, moved.start) ||
	       !ftruncate(zip->fd, (off_t)(trailer_at + zip_trailer_size(&moved)));
}

bool zip_file_close(ZipFile *zip, GError **error)
{
	bool is_closed = close_hole(zip) || fail_writing(zip, error);

	if (close(zip->fd) && is_closed)
		is_closed = fail_writing(zip, error);
	g_byte_array_unref(zip->records);
	g_byte_array_unref(zip->deflated);
	g_free(zip->path);
	g_free(zip);
	return is_closed;
}
