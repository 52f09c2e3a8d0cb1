/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the rest of a file on a thread of its own, while the caller parses what came before. */
#pragma once

#include "input/source/byte-sink.h"

/*
 * Gives `sink` all from the present position of `fd` on. It stops quietly at a read error: the
 * position is then still there, for the file's owner to meet the error and report it.
 */
bool prefetch_file(int fd, ByteSink sink, GError **error);
