/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Opens a SeekableFile with libzip. Its own sources would move the file's position, which may be
 * the client's, and make several system calls for each member, of which an hour has 170,000.
 */
#pragma once

#include <zip.h>

#include "input/source/seekable-file.h"

/* NULL if libzip finds no directory. The file outlives the result. */
zip_t *libzip_open(const SeekableFile *file);
