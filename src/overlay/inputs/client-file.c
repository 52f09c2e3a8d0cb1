/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/inputs/client-file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file-io.h"
#include "base/interrupt.h"
#include "input/source/shrinkage.h"

enum { READ_BYTES = 1 << 20, WAIT_MS = 200, STREAM_BUFFER_BYTES = 64 << 10 };

ClientFile *client_file_new(int client_fd, const char *name, const char *path)
{
	struct stat status;
	int fd = fstat(client_fd, &status) ? -1 : fcntl(client_fd, F_DUPFD_CLOEXEC, 0);

	if (fd < 0)
		return NULL;

	ClientFile file = { .name = g_filename_display_name(name),
		            .path = g_strdup(path),
		            .fd = fd,
		            .is_regular = S_ISREG(status.st_mode),
		            .size = (uint64_t)status.st_size,
		            .offset = (uint64_t)MAX(0, lseek(fd, 0, SEEK_CUR)) };

	return g_memdup2(&file, sizeof(file));
}

void client_file_free(ClientFile *file)
{
	if (!file)
		return;
	close(file->fd);
	g_free(file->name);
	g_free(file->path);
	g_free(file);
}

/* A regular file that starts with the chunk, and has been read just that far. */
static bool has_just_given(int fd, const void *data)
{
	const GString *chunk = data;
	off_t position = lseek(fd, 0, SEEK_CUR);
	struct stat status;

	if (position < (off_t)chunk->len || position > (off_t)chunk->len + STREAM_BUFFER_BYTES ||
	    fstat(fd, &status) || !S_ISREG(status.st_mode))
		return false;

	g_autofree char *start = g_malloc(chunk->len);

	return read_fully_at(fd, start, chunk->len, 0) && !memcmp(start, chunk->str, chunk->len);
}

ClientFile *client_file_find(const GString *chunk)
{
	int fd = chunk->len ? find_reading_descriptor(has_just_given, chunk) : -1;
	g_autofree char *link = g_strdup_printf(OWN_FILES "/%d", fd);
	g_autofree char *path = g_file_read_link(link, NULL);
	g_autofree char *name = path ? g_path_get_basename(path) : NULL;
	ClientFile *file = name ? client_file_new(fd, name, path) : NULL;

	if (file)
		file->offset = chunk->len;
	return file;
}

bool wait_for_input(int fd, int timeout_ms)
{
	struct pollfd sources[] = { { .fd = fd, .events = POLLIN },
		                    { .fd = interrupt_watch(), .events = POLLIN } };

	return TEMP_FAILURE_RETRY(poll(sources, G_N_ELEMENTS(sources), timeout_ms)) > 0 &&
	       sources[0].revents;
}

bool client_file_check_end(const ClientFile *file, uint64_t end, GError **error)
{
	/* It may have grown before it shrank. The files of /proc always give their size as 0. */
	return !file->is_regular || end == file->size || !file->size ||
	       check_not_shrunk(file->fd, MAX(file->size, end), error);
}

ReadStatus client_file_read(ClientFile *file, GString *bytes, GError **error)
{
	size_t start = bytes->len;

	if (!file->is_regular && !wait_for_input(file->fd, WAIT_MS))
		return FILE_IS_SLOW;

	char *room = g_string_set_size(bytes, start + READ_BYTES)->str + start;
	ssize_t size = file->is_regular ? pread(file->fd, room, READ_BYTES, (off_t)file->offset)
	                                : read(file->fd, room, READ_BYTES);

	g_string_truncate(bytes, start + (size_t)MAX(0, size));
	file->offset += bytes->len - start;
	if (size > 0)
		return FILE_GAVE_BYTES;
	if (!size)
		return client_file_check_end(file, file->offset, error) ? FILE_ENDED : FILE_FAILED;
	if (errno == EAGAIN || errno == EINTR)
		return FILE_IS_SLOW;
	fail_errno(error, "cannot read on");
	return FILE_FAILED;
}

size_t client_file_waiting_bytes(const ClientFile *file)
{
	int waiting = 0;

	return file->is_regular || ioctl(file->fd, FIONREAD, &waiting) ? 0 : (size_t)waiting;
}
