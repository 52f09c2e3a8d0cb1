/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads and writes that go on after a signal or a short count. They fail with `errno` set. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool write_fully(int fd, const void *data, size_t size);
bool write_fully_at(int fd, const void *data, size_t size, uint64_t offset);
bool read_fully_at(int fd, void *data, size_t size, uint64_t offset);
