/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A whole file for a reader that must seek: the user's own, or an unlinked copy of a pipe. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
	int fd; /* its position may be the client's, so use pread() */
	uint64_t size;
	char *path; /* for files that lie beside it; NULL for a copy */
} SeekableFile;

/* Fails with ERROR_DATA, and says that the file is cut short, if it ends before these bytes do. */
bool seekable_file_read(const SeekableFile *file, uint64_t offset, void *bytes, size_t size,
                        GError **error);

/* Copies go into a file that starts as NO_SEEKABLE_FILE. */
#define NO_SEEKABLE_FILE ((SeekableFile){ .fd = -1 })

/* Takes a duplicate of `fd`, which is a regular file. `path` may be NULL. */
bool seekable_file_open(SeekableFile *file, int fd, const char *path, GError **error);
bool seekable_file_append(SeekableFile *copy, const void *bytes, size_t size, GError **error);
void seekable_file_clear(SeekableFile *file);
