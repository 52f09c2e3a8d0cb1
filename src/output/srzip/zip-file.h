/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes a ZIP archive that can be opened at every moment, wherever the process is killed. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct ZipFile ZipFile;

ZipFile *zip_file_create(const char *path, GError **error);

/* Deflates an entry of less than 2 GiB. After a failure the archive holds the earlier entries. */
bool zip_file_add(ZipFile *zip, const char *name, const void *data, size_t size, GError **error);

/* Takes out the room that was kept for more entries, and frees `zip`. */
bool zip_file_close(ZipFile *zip, GError **error);
