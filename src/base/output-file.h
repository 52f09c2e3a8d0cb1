/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The files that we write. A lock keeps other runs from writing the same one. Where a file is also
 * this process's input, a draft is written beside it, and takes its name only if all goes well.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Holds a file for a later claim, or until the last awaited outcome has been taken. */
bool output_file_reserve(const char *path, GError **error);

/* Holds a file until its release. An old one keeps its content; a new one is empty for now. */
bool output_file_claim(const char *path, GError **error);

/*
 * Opens an empty file with O_WRONLY or O_RDWR, or returns -1. Without a claim, the lock lasts until
 * the descriptor is closed, and this process's input is refused.
 */
int output_file_open(const char *path, int access_mode, GError **error);

/*
 * Ends a claim, and removes a new file that was never opened. Fails if a draft cannot or must not
 * replace the input. `is_whole` says whether every write has succeeded.
 */
bool output_file_release(const char *path, bool is_whole, GError **error);

/*
 * An output is closed before its source tells how it has fared. So between these two calls, which
 * may be nested, released drafts wait for that outcome.
 */
void output_files_await_outcome(void);
bool output_files_take_outcome(bool has_succeeded, GError **error);

/* The source was broken off, so that none of the present drafts may replace an input. */
void output_files_note_failure(void);
