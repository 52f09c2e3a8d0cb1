/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "hardware/scanaplus/recording.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file-io.h"
#include "base/output-file.h"

struct Recording {
	char *path;
	int fd; /* -1 before the first write */
};

Recording *recording_new(const char *path, GError **error)
{
	if (!output_file_claim(path, error))
		return NULL;
	return g_memdup2(&(Recording){ g_strdup(path), -1 }, sizeof(Recording));
}

bool recording_has_begun(const Recording *recording)
{
	return recording->fd >= 0;
}

bool recording_write(Recording *recording, const uint8_t *bytes, size_t size, GError **error)
{
	if (!recording_has_begun(recording))
		recording->fd = output_file_open(recording->path, O_WRONLY, error);
	return recording_has_begun(recording) &&
	       (write_fully(recording->fd, bytes, size) ||
	        fail_errno(error, "cannot record to %s", recording->path));
}

void recording_free(Recording *recording)
{
	if (!recording)
		return;
	if (recording_has_begun(recording))
		close(recording->fd);
	output_file_release(recording->path, true, NULL);
	g_free(recording->path);
	g_free(recording);
}
