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
#include "base/file-io.h"

#define OWN_FILES "/proc/self/fd"

enum { READ_BYTES = 256 << 10, WAIT_MS = 200, STREAM_BUFFER_BYTES = 64 << 10 };

static char *cli_file_name;

void input_source_note_name(const char *name)
{
	if (client_kind() != CLIENT_SIGROK_CLI)
		return;
	g_free(cli_file_name);
	cli_file_name = g_strdup(name);
}

static InputSource *source_of(int fd, const char *name, bool is_shared)
{
	struct stat status;

	if (fd < 0 || fstat(fd, &status))
		return NULL;

	bool is_regular = S_ISREG(status.st_mode);
	InputSource source = { g_filename_display_name(name), fd, is_shared || !is_regular,
		               is_regular ? (uint64_t)status.st_size : 0 };

	return g_memdup2(&source, sizeof(source));
}

/* A regular file that starts with the chunk, and has been read just that far. */
static bool has_just_given(int fd, const GString *chunk)
{
	off_t position = lseek(fd, 0, SEEK_CUR);
	struct stat status;

	if (position < (off_t)chunk->len || position > (off_t)chunk->len + STREAM_BUFFER_BYTES ||
	    fstat(fd, &status) || !S_ISREG(status.st_mode))
		return false;

	g_autofree char *start = g_malloc(chunk->len);

	return read_fully_at(fd, start, chunk->len, 0) && !memcmp(start, chunk->str, chunk->len);
}

static InputSource *find_open_file(const GString *chunk)
{
	g_autoptr(GDir) files = g_dir_open(OWN_FILES, 0, NULL);
	int newest = -1;

	for (const char *entry; files && (entry = g_dir_read_name(files));) {
		int fd = (int)g_ascii_strtoll(entry, NULL, 10);

		if (fd > newest && has_just_given(fd, chunk))
			newest = fd;
	}

	g_autofree char *link = g_strdup_printf(OWN_FILES "/%d", newest);
	g_autofree char *path = g_file_read_link(link, NULL);
	g_autofree char *name = path ? g_path_get_basename(path) : NULL;

	return name ? source_of(fcntl(newest, F_DUPFD_CLOEXEC, 0), name, false) : NULL;
}

InputSource *input_source_find(const GString *first_chunk)
{
	if (client_kind() == CLIENT_PULSEVIEW)
		return first_chunk->len ? find_open_file(first_chunk) : NULL;
	if (client_kind() != CLIENT_SIGROK_CLI)
		return NULL;
	if (!cli_file_name)
		return source_of(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "standard input", true);
	/* Not blocking, or opening a named pipe would wait for a writer that has been and gone. */
	return source_of(open(cli_file_name, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC),
	                 cli_file_name, false);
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

	/* A named pipe with no writer left never polls ready, but a read then tells that it has
	 * ended. */
	if (source->is_shared && !wait_for_input(source->fd, WAIT_MS) &&
	    !(fcntl(source->fd, F_GETFL) & O_NONBLOCK))
		return SOURCE_IS_SLOW;

	char *room = g_string_set_size(bytes, start + READ_BYTES)->str + start;
	ssize_t size = source->is_shared ? read(source->fd, room, READ_BYTES)
	                                 : pread(source->fd, room, READ_BYTES, (off_t)offset);
	bool may_retry = size < 0 && (errno == EAGAIN || errno == EINTR);

	g_string_truncate(bytes, start + (size_t)MAX(0, size));
	/* After a real error the client's own read fails too, and it says so. */
	return size > 0 ? SOURCE_GAVE_BYTES : may_retry ? SOURCE_IS_SLOW : SOURCE_ENDED;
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
