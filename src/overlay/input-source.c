/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/input-source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/client.h"
#include "base/error.h"
#include "base/file-io.h"

enum { READ_BYTES = 256 << 10, WAIT_MS = 200, STREAM_BUFFER_BYTES = 64 << 10 };

static char *cli_file_name;

void input_source_note_name(const char *name)
{
	if (client_kind() != CLIENT_SIGROK_CLI)
		return;
	g_free(cli_file_name);
	cli_file_name = g_strdup(name);
}

static InputSource *source_of(int client_fd, const char *name, bool is_shared)
{
	struct stat status;
	int fd = fstat(client_fd, &status) ? -1 : fcntl(client_fd, F_DUPFD_CLOEXEC, 0);

	if (fd < 0)
		return NULL;

	InputSource source = { g_filename_display_name(name), fd, is_shared,
		               S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0 };

	return g_memdup2(&source, sizeof(source));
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

/* A regular file may be open twice, as with -i /dev/stdin; the client's has been read from. */
static bool is_cli_file(int fd, const void *data)
{
	const GString *chunk = data;
	struct stat named, opened;

	return !stat(cli_file_name, &named) && !fstat(fd, &opened) &&
	       is_same_file(&named, &opened) &&
	       (!S_ISREG(opened.st_mode) || lseek(fd, 0, SEEK_CUR) == (off_t)chunk->len);
}

static InputSource *find_pulseview_file(const GString *chunk)
{
	int fd = find_reading_descriptor(has_just_given, chunk);
	g_autofree char *link = g_strdup_printf(OWN_FILES "/%d", fd);
	g_autofree char *path = g_file_read_link(link, NULL);
	g_autofree char *name = path ? g_path_get_basename(path) : NULL;

	return name ? source_of(fd, name, false) : NULL;
}

InputSource *input_source_find(const GString *first_chunk)
{
	if (client_kind() == CLIENT_PULSEVIEW)
		return first_chunk->len ? find_pulseview_file(first_chunk) : NULL;
	if (client_kind() != CLIENT_SIGROK_CLI)
		return NULL;
	return cli_file_name ? source_of(find_reading_descriptor(is_cli_file, first_chunk),
	                                 cli_file_name, true)
	                     : source_of(STDIN_FILENO, "standard input", true);
}

void input_source_free(InputSource *source)
{
	if (!source)
		return;
	close(source->fd);
	g_free(source->name);
	g_free(source);
}

static bool wait_for_input(int fd, int timeout_ms)
{
	return TEMP_FAILURE_RETRY(
		       poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, timeout_ms)) > 0;
}

SourceStatus input_source_read(const InputSource *source, uint64_t offset, GString *bytes)
{
	size_t start = bytes->len;

	if (!wait_for_input(source->fd, WAIT_MS))
		return SOURCE_IS_SLOW;

	char *room = g_string_set_size(bytes, start + READ_BYTES)->str + start;
	ssize_t size = source->is_shared ? read(source->fd, room, READ_BYTES)
	                                 : pread(source->fd, room, READ_BYTES, (off_t)offset);
	bool may_retry = size < 0 && (errno == EAGAIN || errno == EINTR);

	g_string_truncate(bytes, start + (size_t)MAX(0, size));
	/* After a real error the client's own read fails too, and it says so. */
	return size > 0 ? SOURCE_GAVE_BYTES : may_retry ? SOURCE_IS_SLOW : SOURCE_ENDED;
}

bool input_source_go_back(const InputSource *source, size_t size, GError **error)
{
	return lseek(source->fd, -(off_t)size, SEEK_CUR) >= 0 ||
	       fail_errno(error, "cannot go back in the file");
}

bool input_source_unread(const GString *bytes)
{
	int waiting = 0;

	if (!wait_for_input(STDIN_FILENO, -1) || ioctl(STDIN_FILENO, FIONREAD, &waiting) || waiting)
		return false;

	int copy = memfd_create("stdin", MFD_CLOEXEC);
	bool is_replaced = copy >= 0 && write_fully_at(copy, bytes->str, bytes->len, 0) &&
	                   dup2(copy, STDIN_FILENO) >= 0;

	if (copy >= 0)
		close(copy);
	return is_replaced;
}
