/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The records of the ZIP format, with ZIP64 where the numbers need it. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum {
	ZIP_MAX_TRAILER_BYTES = 98,
	ZIP_MIN_PADDING = 4,
	ZIP_MAX_RECORD_BYTES = 122, /* in the directory, unpadded, with a name of 64 bytes */
};

typedef struct {
	const char *name;
	uint32_t dos_time, crc, size, deflated_size;
	uint64_t offset; /* of its local header */
} ZipEntry;

typedef struct {
	uint64_t start, size, entries;
} ZipDirectory;

uint32_t zip_time_now(void);

size_t zip_local_header_size(const ZipEntry *entry);
void zip_append_local_header(GByteArray *out, const ZipEntry *entry);

/* `padding` is 0, or at least ZIP_MIN_PADDING. */
size_t zip_directory_record_size(const ZipEntry *entry);
void zip_append_directory_record(GByteArray *out, const ZipEntry *entry, size_t padding);

/* `offset` is where in the file the trailer will be. */
size_t zip_trailer_size(const ZipDirectory *directory);
void zip_append_trailer(GByteArray *out, const ZipDirectory *directory, uint64_t offset);
