/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/zip/libzip-source.h"

#include <errno.h>
#include <string.h>

enum { BUFFER_BYTES = 32 << 10 };

typedef struct {
	const SeekableFile *file;
	uint64_t position;
	zip_error_t error;
	uint64_t buffer_start, buffer_end; /* offsets in the file */
	uint8_t buffer[BUFFER_BYTES];
} Source;

static bool read_buffered(Source *source, void *bytes, size_t size)
{
	uint64_t start = source->position;

	if (size >= BUFFER_BYTES)
		return seekable_file_read(source->file, start, bytes, size, NULL);
	if (start < source->buffer_start || start + size > source->buffer_end) {
		size_t filled = MIN(BUFFER_BYTES, source->file->size - start);

		source->buffer_start = source->buffer_end = start;
		if (!seekable_file_read(source->file, start, source->buffer, filled, NULL))
			return false;
		source->buffer_end += filled;
	}
	memcpy(bytes, source->buffer + (start - source->buffer_start), size);
	return true;
}

static zip_int64_t read_on(Source *source, void *bytes, uint64_t size)
{
	size = MIN(size, source->file->size - source->position);
	if (!read_buffered(source, bytes, size)) {
		zip_error_set(&source->error, ZIP_ER_READ, errno);
		return -1;
	}
	source->position += size;
	return (zip_int64_t)size;
}

static zip_int64_t seek(Source *source, void *request, uint64_t size)
{
	zip_int64_t position = zip_source_seek_compute_offset(source->position, source->file->size,
	                                                      request, size, &source->error);

	if (position < 0)
		return -1;
	source->position = (uint64_t)position;
	return 0;
}

static zip_int64_t describe(const Source *source, zip_stat_t *status)
{
	zip_stat_init(status);
	status->size = source->file->size;
	status->valid = ZIP_STAT_SIZE;
	return sizeof(*status);
}

static zip_int64_t obey(void *state, void *data, zip_uint64_t size, zip_source_cmd_t command)
{
	Source *source = state;

	switch (command) {
	case ZIP_SOURCE_READ:
		return read_on(source, data, size);
	case ZIP_SOURCE_SEEK:
		return seek(source, data, size);
	case ZIP_SOURCE_TELL:
		return (zip_int64_t)source->position;
	case ZIP_SOURCE_STAT:
		return describe(source, data);
	case ZIP_SOURCE_ERROR:
		return zip_error_to_data(&source->error, data, size);
	case ZIP_SOURCE_SUPPORTS:
		return ZIP_SOURCE_SUPPORTS_SEEKABLE;
	case ZIP_SOURCE_FREE:
		g_free(source);
		return 0;
	default: /* opening and closing */
		return 0;
	}
}

zip_t *libzip_open(const SeekableFile *file)
{
	Source *state = g_new0(Source, 1);

	state->file = file;
	zip_error_init(&state->error);

	zip_source_t *source = zip_source_function_create(obey, state, NULL);
	zip_t *archive = source ? zip_open_from_source(source, ZIP_RDONLY, NULL) : NULL;

	if (!archive)
		zip_source_free(source);
	return archive;
}
