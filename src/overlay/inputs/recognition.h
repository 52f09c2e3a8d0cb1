/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a file's first bytes and its name say about its format. */
#pragma once

#include "input/format.h"

enum { FILE_START_BYTES = 256 << 10 };

/* Takes nothing away from a pipe. Empty if the start cannot be had. */
GString *file_start_read(const char *filename);

/* One of ours that has a signature, and so cannot be mistaken; or NULL. */
const InputFormat *format_by_signature(const GString *start);

/* One of ours that has no signature, but looks right; or NULL. */
const InputFormat *format_by_guess(const GString *start);

/* The one whose id the name ends with, perhaps before ".gz"; or NULL. */
const InputFormat *format_by_id_in_name(const char *filename);
const InputFormat *format_by_extension(const char *filename);

/* Fails, with the way out, for a file of a kind that we cannot open. `filename` may be NULL. */
bool check_not_foreign(const GString *start, const char *filename, GError **error);
