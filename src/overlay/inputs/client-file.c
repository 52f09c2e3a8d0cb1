/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/inputs/client-file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file-io.h"
#include "base/interrupt.h"
#include "input/source/shrinkage.h"
#include "overlay/clients/client.h"
#include "overlay/clients/sigrok-cli/job.h"

enum { READ_BYTES = 1 << 20, WAIT_MS = 200, STREAM_BUFFER_BYTES = 64 << 10 };

static ClientFile *rest_of_stdin; /* while the client's standard input holds the unread bytes */

/* NULL for standard input. */
static const char *cli_file_name(void)
{
	const char *name = cli_job()->input_file;

	return g_strcmp0(name, "-") ? name : NULL;
}

static ClientFile *duplicate(int client_fd, const char *name, const char *path)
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

ClientFile *client_file_find_by_content(const GString *chunk)
{
	int fd = chunk->len ? find_reading_descriptor(has_just_given, chunk) : -1;
	g_autofree char *link = g_strdup_printf(OWN_FILES "/%d", fd);
	g_autofree char *path = g_file_read_link(link, NULL);
	g_autofree char *name = path ? g_path_get_basename(path) : NULL;
	ClientFile *file = name ? duplicate(fd, name, path) : NULL;

	if (file)
		file->offset = chunk->len;
	return file;
}

/* A regular file may be open twice, as with -i /dev/stdin; the client's has been read from. */
static bool is_cli_file(int fd, const void *data)
{
	const GString *chunk = data;
	struct stat named, opened;

	return !stat(cli_file_name(), &named) && !fstat(fd, &opened) &&
	       is_same_file(&named, &opened) &&
	       (!S_ISREG(opened.st_mode) || (chunk && lseek(fd, 0, SEEK_CUR) == (off_t)chunk->len));
}

static int cli_descriptor(const GString *first_chunk)
{
	return cli_file_name() ? find_reading_descriptor(is_cli_file, first_chunk) : STDIN_FILENO;
}

static bool make_it_end(int fd)
{
	int empty = open("/dev/null", O_RDONLY | O_CLOEXEC);
	bool is_replaced = empty >= 0 && dup2(empty, fd) >= 0;

	if (empty >= 0)
		close(empty);
	return is_replaced;
}

ClientFile *client_file_find(const GString *first_chunk)
{
	if (!client_profile()->does_one_job)
		return client_file_find_by_content(first_chunk);

	int fd = cli_descriptor(first_chunk);
	g_autoptr(ClientFile) file =
		rest_of_stdin ? g_steal_pointer(&rest_of_stdin)
			      : duplicate(fd, cli_file_name() ? cli_file_name() : "standard input",
	                                  cli_file_name());

	if (!file || !make_it_end(fd))
		return NULL;
	file->is_taken_over = true;
	return g_steal_pointer(&file);
}

static bool wait_for_input(int fd, int timeout_ms)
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

ClientFile *client_file_borrow_stdin(void)
{
	return client_profile()->does_one_job ? duplicate(STDIN_FILENO, "standard input", NULL)
	                                      : NULL;
}

bool client_file_unread_stdin(ClientFile *borrowed, const GString *bytes)
{
	int copy = borrowed ? memfd_create("stdin", MFD_CLOEXEC) : -1;
	bool is_replaced = copy >= 0 && write_fully_at(copy, bytes->str, bytes->len, 0) &&
	                   dup2(copy, STDIN_FILENO) >= 0;

	if (copy >= 0)
		close(copy);
	if (is_replaced)
		rest_of_stdin = borrowed;
	else
		client_file_free(borrowed);
	return is_replaced;
}

void client_file_await_or_end(void)
{
	int fd = client_profile()->does_one_job ? cli_descriptor(NULL) : -1;

	if (fd >= 0 && !wait_for_input(fd, -1))
		make_it_end(fd);
}
