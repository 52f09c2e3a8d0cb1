/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes ZIP files in memory, in the ways that the analyzers' programs do. */
#pragma once

#include "capture.h"

typedef struct {
	int level;            /* zlib's, or 0 to store */
	bool has_descriptors; /* sizes and checksum follow the data, as in Saleae's files */
} ZipStyle;

enum { ZIP_STYLE_COUNT = 4 };
extern const ZipStyle zip_styles[ZIP_STYLE_COUNT];

#define PLAIN_ZIP ((ZipStyle){ 6, false })

typedef struct {
	ZipStyle style;
	GString *bytes, *directory;
	unsigned count;
	size_t last_data; /* the offset of the latest member's packed bytes */
} ZipWriter;

ZipWriter *zip_writer_new(ZipStyle style);
void zip_writer_free(ZipWriter *zip);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ZipWriter, zip_writer_free)

void zip_writer_add(ZipWriter *zip, const char *name, const void *bytes, size_t size);
void zip_writer_add_text(ZipWriter *zip, const char *name, const char *text);

/* For bytes that are deflated already, and are stated to give `size` bytes with that checksum. */
void zip_writer_add_packed(ZipWriter *zip, const char *name, const GString *packed, size_t size,
                           uint32_t crc);

/* Appends the directory to `bytes`. */
void zip_writer_finish(ZipWriter *zip);

/* Imports the first `size` bytes, or all with SIZE_MAX. Finishes the file first if need be. */
Capture *zip_writer_import(ZipWriter *zip, const InputFormat *format, const char *options,
                           size_t size);

void append_number(GString *bytes, unsigned size, uint64_t value);
GString *deflate_with_zlib(const void *bytes, size_t size, int level, int strategy);
