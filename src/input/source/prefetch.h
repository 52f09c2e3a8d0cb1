/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the rest of a file on a thread of its own, while the caller parses what came before. */
#pragma once

#include <stdint.h>

#include "input/source/byte-sink.h"

/*
 * Gives `sink` all from `*offset` on, and moves that past what was given. It stops quietly at a
 * read error, which the file's owner then meets at that offset.
 */
bool prefetch_file(int fd, uint64_t *offset, ByteSink sink, GError **error);
