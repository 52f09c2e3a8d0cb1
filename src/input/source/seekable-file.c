/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/source/seekable-file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file-io.h"
#include "runs/spool.h"

bool seekable_file_read(const SeekableFile *file, uint64_t offset, void *bytes, size_t size,
                        GError **error)
{
	if (offset > file->size || size > file->size - offset)
		return fail(error, ERROR_DATA, "the file is cut short at byte %" PRIu64,
		            file->size);
	return read_fully_at(file->fd, bytes, size, offset) ||
	       fail_errno(error, "cannot read the file at byte %" PRIu64, offset);
}

bool seekable_file_open(SeekableFile *file, int fd, const char *path, GError **error)
{
	struct stat status;

	file->fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);
	if (file->fd < 0 || fstat(fd, &status))
		return fail_errno(error, "cannot read the file");
	file->size = (uint64_t)status.st_size;
	file->path = g_strdup(path);
	return true;
}

bool seekable_file_append(SeekableFile *copy, const void *bytes, size_t size, GError **error)
{
	if (!temporary_file_write(&copy->fd, bytes, size, copy->size, error))
		return false;
	copy->size += size;
	return true;
}

void seekable_file_clear(SeekableFile *file)
{
	if (file->fd >= 0)
		close(file->fd);
	g_free(file->path);
	*file = NO_SEEKABLE_FILE;
}
