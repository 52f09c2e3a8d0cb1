/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The headers that stand before each member of a ZIP file. libzip reads only the directory at the
 * file's end, which the start of a pipe and a file cut short do not have.
 */
#pragma once

#include "input/source/seekable-file.h"
#include "input/zip/member.h"

bool starts_like_zip(const char *start, size_t size);

/* Whether these first bytes of a file are a ZIP's, and show a member that fits one of the globs. */
bool zip_start_has_member(const char *start, size_t size, const char *const *globs);

/* Appends a Member for each header, as far as they go. Their names are kept in `names`. */
void local_headers_list(const SeekableFile *file, GArray *members, GStringChunk *names);
