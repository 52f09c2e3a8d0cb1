/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A file that another program cuts while it is read would otherwise seem to end in good order. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Fails if the regular file has become shorter than `size`, which it had before. */
bool check_not_shrunk(int fd, uint64_t size, GError **error);
