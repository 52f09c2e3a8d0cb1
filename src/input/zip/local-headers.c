/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/zip/local-headers.h"

#include <string.h>

#include "base/words.h"

#define HEADER_MAGIC "PK\3\4"
#define DESCRIPTOR_MAGIC "PK\7\10"

enum { MAGIC_BYTES = 4, SEARCH_BYTES = 64 << 10, ZIP64_FIELD = 1, MOST_DEFLATE_RATIO = 1032 };
enum { FLAG_ENCRYPTED = 1, FLAG_SIZES_FOLLOW = 8 };

typedef struct __attribute__((packed)) {
	char magic[MAGIC_BYTES];
	uint16_t version, flags, method;
	uint32_t time, crc, packed_size, size;
	uint16_t name_size, extra_size;
} Header;

/* It follows the data if the writer could not go back to the header. */
typedef struct __attribute__((packed)) {
	char magic[MAGIC_BYTES];
	uint32_t crc;
	union {
		uint32_t narrow[2]; /* the packed size, and the size */
		uint64_t wide[2];
	};
} Descriptor;

bool starts_like_zip(const char *start, size_t size)
{
	return size >= MAGIC_BYTES && !memcmp(start, HEADER_MAGIC, MAGIC_BYTES);
}

static bool fits_any(const char *text, size_t size, const char *const *globs)
{
	g_autofree char *name = g_strndup(text, size);

	while (*globs && !(g_str_is_ascii(name) && g_pattern_match_simple(*globs, name)))
		globs++;
	return *globs;
}

bool zip_start_has_member(const char *start, size_t size, const char *const *globs)
{
	const char *end = start + size, *at = starts_like_zip(start, size) ? start : NULL;
	Header header;

	while (at && (size_t)(end - at) >= sizeof(header)) {
		memcpy(&header, at, sizeof(header));
		at += sizeof(header);
		if (header.name_size <= end - at && fits_any(at, header.name_size, globs))
			return true;
		at = memmem(at, (size_t)(end - at), HEADER_MAGIC, MAGIC_BYTES);
	}
	return false;
}

/* Takes the sizes from the ZIP64 field, and returns whether there is one. */
static bool read_wide_sizes(const uint8_t *extra, size_t size, Member *member)
{
	uint16_t field[2]; /* its kind, and the size of its content */

	for (size_t at = 0; at + sizeof(field) + 2 * sizeof(uint64_t) <= size; at += field[1]) {
		memcpy(field, extra + at, sizeof(field));
		at += sizeof(field);
		if (field[0] == ZIP64_FIELD) {
			member->size = load_word(extra + at);
			member->packed_size = load_word(extra + at + sizeof(uint64_t));
			return true;
		}
	}
	return false;
}

static size_t descriptor_size(bool is_wide)
{
	return offsetof(Descriptor, wide) + 2 * (is_wide ? sizeof(uint64_t) : sizeof(uint32_t));
}

/* The member's own descriptor is the one that states its distance from the start of the data. */
static bool take_descriptor(const char *bytes, uint64_t distance, bool is_wide, Member *member)
{
	Descriptor found = { 0 };

	memcpy(&found, bytes, descriptor_size(is_wide));
	if ((is_wide ? found.wide[0] : found.narrow[0]) != distance)
		return false;
	member->crc = found.crc;
	member->packed_size = distance;
	member->size = is_wide ? found.wide[1] : found.narrow[1];
	return true;
}

static bool find_descriptor(const SeekableFile *file, bool is_wide, Member *member)
{
	g_autofree char *bytes = g_malloc(SEARCH_BYTES);
	size_t needed = descriptor_size(is_wide), size;

	for (uint64_t offset = member->place; file->size - offset >= needed;
	     offset += size - needed + 1) {
		size = MIN(SEARCH_BYTES, file->size - offset);
		if (!seekable_file_read(file, offset, bytes, size, NULL))
			return false;

		const char *end = bytes + size - needed + MAGIC_BYTES;

		for (const char *at = bytes;
		     (at = memmem(at, (size_t)(end - at), DESCRIPTOR_MAGIC, MAGIC_BYTES)); at++)
			if (take_descriptor(at, offset + (size_t)(at - bytes) - member->place,
			                    is_wide, member))
				return true;
	}
	return false;
}

/* Returns the offset of what follows the member. */
static uint64_t find_end(const SeekableFile *file, bool sizes_follow, bool is_wide, Member *member)
{
	uint64_t rest = file->size - member->place;

	if (sizes_follow && find_descriptor(file, is_wide, member))
		return member->place + member->packed_size + descriptor_size(is_wide);
	if (!sizes_follow && member->packed_size <= rest)
		return member->place + member->packed_size;
	member->is_cut = true;
	member->packed_size = rest;
	/* Deflated data shows where it ends. Stored data cannot be told from what follows it. */
	if (sizes_follow)
		member->size = member->method == METHOD_DEFLATED ? rest * MOST_DEFLATE_RATIO : 0;
	return file->size;
}

void local_headers_list(const SeekableFile *file, GArray *members, GStringChunk *names)
{
	Header header;

	for (uint64_t offset = 0;
	     seekable_file_read(file, offset, &header, sizeof(header), NULL) &&
	     starts_like_zip(header.magic, MAGIC_BYTES) && !(header.flags & FLAG_ENCRYPTED) &&
	     (header.method == METHOD_STORED || header.method == METHOD_DEFLATED);) {
		size_t size = (size_t)header.name_size + header.extra_size;
		g_autofree char *text = g_malloc(size + 1);

		if (!seekable_file_read(file, offset + sizeof(header), text, size, NULL))
			return;

		Member member = { .name = g_string_chunk_insert_len(names, text, header.name_size),
			          .size = header.size,
			          .packed_size = header.packed_size,
			          .place = offset + sizeof(header) + size,
			          .crc = header.crc,
			          .method = header.method };
		bool is_wide = read_wide_sizes((const uint8_t *)text + header.name_size,
		                               header.extra_size, &member);

		offset = find_end(file, header.flags & FLAG_SIZES_FOLLOW, is_wide, &member);
		g_array_append_val(members, member);
	}
}
