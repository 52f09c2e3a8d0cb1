/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "hardware/scanaplus/file-link.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

enum { READ_BYTES = 64 << 10 };

typedef struct {
	Link link;
	char *path;
	int fd;
} FileLink;

static bool start(Link *link, G_GNUC_UNUSED const InputSetup *setup, GError **error)
{
	FileLink *file = (FileLink *)link;
	struct stat status;

	if (fstat(file->fd, &status) || lseek(file->fd, 0, SEEK_SET))
		return fail_errno(error, "cannot replay %s", file->path);
	if (status.st_size < WARM_UP_BYTES)
		return fail(error, ERROR_DATA,
		            "%s is shorter than the %d bytes of warm-up that a "
		            "recording starts with",
		            file->path, WARM_UP_BYTES);
	return true;
}

static bool stream(Link *link, const LinkReceiver *receiver, GError **error)
{
	FileLink *file = (FileLink *)link;
	g_autofree uint8_t *bytes = g_malloc(READ_BYTES);

	while (receiver->wants_more(receiver->data)) {
		ssize_t size = TEMP_FAILURE_RETRY(read(file->fd, bytes, READ_BYTES));

		if (size < 0)
			return fail_errno(error, "cannot replay %s", file->path);
		if (size == 0)
			break;
		receiver->receive(receiver->data, bytes, (size_t)size);
	}
	return true;
}

static void close_link(Link *link)
{
	FileLink *file = (FileLink *)link;

	close(file->fd);
	g_free(file->path);
	g_free(file);
}

Link *file_link_open(const char *path, GError **error)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0) {
		fail_errno(error, "cannot replay %s", path);
		return NULL;
	}

	FileLink *file = g_new(FileLink, 1);

	*file = (FileLink){
		{ .is_replay = true, .start = start, .stream = stream, .close = close_link },
		g_strdup(path),
		fd
	};
	return &file->link;
}
