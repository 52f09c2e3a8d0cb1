/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "runs/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file-io.h"

/* Once there is a file, small writes to it keep the buffer in the CPU's cache. */
enum { FILE_BUFFER_BYTES = 256 << 10, RECLAIM_BYTES = 16 << 20 };

/* The file holds the older bytes and memory the newer ones. */
struct Spool {
	int fd;
	uint64_t file_start, file_end, reclaimed;
	GByteArray *memory;
	size_t memory_start, memory_limit;
};

Spool *spool_new(size_t memory_limit)
{
	Spool *spool = g_new(Spool, 1);

	*spool = (Spool){ .fd = -1, .memory = g_byte_array_new(), .memory_limit = memory_limit };
	return spool;
}

void spool_free(Spool *spool)
{
	if (!spool)
		return;
	if (spool->fd >= 0)
		close(spool->fd);
	g_byte_array_unref(spool->memory);
	g_free(spool);
}

static uint64_t bytes_in_file(const Spool *spool)
{
	return spool->file_end - spool->file_start;
}

static size_t bytes_in_memory(const Spool *spool)
{
	return spool->memory->len - spool->memory_start;
}

uint64_t spool_size(const Spool *spool)
{
	return bytes_in_file(spool) + bytes_in_memory(spool);
}

static bool open_temporary_file(int *fd)
{
	g_autofree char *path = g_build_filename(g_get_tmp_dir(), "edgewise-XXXXXX", NULL);

	*fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
	return *fd >= 0 && unlink(path) == 0;
}

bool temporary_file_write(int *fd, const void *data, size_t size, uint64_t offset, GError **error)
{
	if ((*fd < 0 && !open_temporary_file(fd)) || !write_fully_at(*fd, data, size, offset))
		return fail_errno(error,
		                  "cannot write a temporary file in %s (TMPDIR sets the folder)",
		                  g_get_tmp_dir());
	return true;
}

static bool move_to_file(Spool *spool, GError **error)
{
	size_t size = bytes_in_memory(spool);

	if (!temporary_file_write(&spool->fd, spool->memory->data + spool->memory_start, size,
	                          spool->file_end, error))
		return false;
	spool->file_end += size;
	spool->memory_start = 0;
	g_byte_array_set_size(spool->memory, 0);
	return true;
}

bool spool_append(Spool *spool, const void *data, size_t size, GError **error)
{
	size_t limit = bytes_in_file(spool) ? MIN(FILE_BUFFER_BYTES, spool->memory_limit)
	                                    : spool->memory_limit;

	if (bytes_in_memory(spool) && bytes_in_memory(spool) + size > limit &&
	    !move_to_file(spool, error))
		return false;
	g_byte_array_append(spool->memory, data, (guint)size);
	return true;
}

bool spool_read(const Spool *spool, uint64_t offset, void *data, size_t size, GError **error)
{
	uint64_t in_file = bytes_in_file(spool);
	size_t from_file = offset < in_file ? MIN(size, in_file - offset) : 0;

	g_assert(offset + size <= spool_size(spool));
	if (!read_fully_at(spool->fd, data, from_file, spool->file_start + offset))
		return fail_errno(error, "cannot read back a temporary file");
	if (size > from_file)
		memcpy((char *)data + from_file,
		       spool->memory->data + spool->memory_start + (offset + from_file - in_file),
		       size - from_file);
	return true;
}

void spool_discard(Spool *spool, uint64_t size)
{
	uint64_t from_file = MIN(size, bytes_in_file(spool));

	g_assert(size <= spool_size(spool));
	spool->file_start += from_file;
	if (spool->file_start - spool->reclaimed >= RECLAIM_BYTES) {
		/* Where the file system has no holes, the file merely stays larger. */
		(void)fallocate(spool->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
		                (off_t)spool->reclaimed,
		                (off_t)(spool->file_start - spool->reclaimed));
		spool->reclaimed = spool->file_start;
	}
	spool->memory_start += size - from_file;
	if (spool->memory_start && spool->memory_start >= bytes_in_memory(spool)) {
		g_byte_array_remove_range(spool->memory, 0, (guint)spool->memory_start);
		spool->memory_start = 0;
	}
}
