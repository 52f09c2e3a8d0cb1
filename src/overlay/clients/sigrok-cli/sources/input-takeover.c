/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "overlay/clients/sigrok-cli/sources/input-takeover.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file-io.h"
#include "overlay/clients/sigrok-cli/job.h"

static ClientFile *rest_of_stdin; /* while the client's standard input holds the unread bytes */

/* NULL for standard input. */
static const char *file_name(void)
{
	const char *name = cli_job()->input_file;

	return g_strcmp0(name, "-") ? name : NULL;
}

/* A regular file may be open twice, as with -i /dev/stdin; the client's has been read from. */
static bool is_input_file(int fd, const void *data)
{
	const GString *chunk = data;
	struct stat named, opened;

	return !stat(file_name(), &named) && !fstat(fd, &opened) && is_same_file(&named, &opened) &&
	       (!S_ISREG(opened.st_mode) || (chunk && lseek(fd, 0, SEEK_CUR) == (off_t)chunk->len));
}

static int input_descriptor(const GString *first_chunk)
{
	return file_name() ? find_reading_descriptor(is_input_file, first_chunk) : STDIN_FILENO;
}

static bool make_it_end(int fd)
{
	int empty = open("/dev/null", O_RDONLY | O_CLOEXEC);
	bool is_replaced = empty >= 0 && dup2(empty, fd) >= 0;

	if (empty >= 0)
		close(empty);
	return is_replaced;
}

static ClientFile *take_file(const GString *first_chunk)
{
	int fd = input_descriptor(first_chunk);
	g_autoptr(ClientFile) file =
		rest_of_stdin ? g_steal_pointer(&rest_of_stdin)
			      : client_file_new(fd, file_name() ? file_name() : "standard input",
	                                        file_name());

	if (!file || !make_it_end(fd))
		return NULL;
	file->is_taken_over = true;
	return g_steal_pointer(&file);
}

static ClientFile *borrow_stdin(void)
{
	return client_file_new(STDIN_FILENO, "standard input", NULL);
}

static bool unread_stdin(ClientFile *borrowed, const GString *bytes)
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

static void await_or_end(void)
{
	int fd = input_descriptor(NULL);

	if (fd >= 0 && !wait_for_input(fd, -1))
		make_it_end(fd);
}

const InputTakeover cli_input_takeover = { take_file, borrow_stdin, unread_stdin, await_or_end };
