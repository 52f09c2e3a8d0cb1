/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes a ZIP archive that is valid after each write, and that libzip opens after any kill. */
#pragma once

#include "output/srzip/deflater.h"

typedef struct ZipFile ZipFile;

ZipFile *zip_file_create(const char *path, GError **error);

/*
 * Deflates an entry of less than 2 GiB, whose name has 64 bytes at most. After a failure the
 * archive holds the earlier entries. The first two appear together, as sigrok opens no file without
 * both.
 */
bool zip_file_add(ZipFile *zip, const char *name, const void *data, size_t size, GError **error);

/* The same for `size` bytes that are deflated already. */
bool zip_file_add_deflated(ZipFile *zip, const char *name, const Deflated *deflated, size_t size,
                           GError **error);

/* Takes out the room that was kept for more entries, and frees `zip`. */
bool zip_file_close(ZipFile *zip, GError **error);
