/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Other tools' files that we cannot open, but can name, with the way to a file that does open. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Fails, with the explanation, if a file that starts like this is one of them. */
bool foreign_check_content(const char *start, size_t size, GError **error);

/* The same by the extension, which is only a guess: for a file that no format has claimed. */
bool foreign_check_name(const char *filename, GError **error);
