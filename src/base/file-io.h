/* SPDX-License-Identifier: GPL-3.0-or-later */
/* File access that goes on after a signal or a short count. It fails with `errno` set. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

#define OWN_FILES "/proc/self/fd"

static inline bool is_same_file(const struct stat *file, const struct stat *other)
{
	return file->st_dev == other->st_dev && file->st_ino == other->st_ino;
}

/* This process's newest descriptor that is open for reading only and passes the test; or -1. */
int find_reading_descriptor(bool (*test)(int fd, const void *data), const void *data);

bool write_fully(int fd, const void *data, size_t size);
bool write_fully_at(int fd, const void *data, size_t size, uint64_t offset);
bool read_fully_at(int fd, void *data, size_t size, uint64_t offset);
