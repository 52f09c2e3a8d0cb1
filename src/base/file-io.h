/* SPDX-License-Identifier: GPL-3.0-or-later */
/* File access that goes on after a signal or a short count. It fails with `errno` set. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * Opens an empty file with O_WRONLY or O_RDWR, or returns -1. A file that this process is reading
 * gives up its name but keeps its content, so an output can replace its own input.
 */
int create_file(const char *path, int access_mode);

bool write_fully(int fd, const void *data, size_t size);
bool write_fully_at(int fd, const void *data, size_t size, uint64_t offset);
bool read_fully_at(int fd, void *data, size_t size, uint64_t offset);
