/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A ZIP file's members, and their packed bytes. */
#pragma once

#include "input/source/seekable-file.h"
#include "input/zip/member.h"

typedef struct Archive Archive;

/*
 * A file that has lost its directory opens too, with the members that are left. `kind`, such as
 * "a sigrok session", is for the error if it is no ZIP at all. The file outlives the archive.
 */
Archive *archive_open(const SeekableFile *file, const char *kind, GError **error);
void archive_free(Archive *archive);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_free)

/* Fails if the file has lost its directory, and says where it ends. */
bool archive_check_whole(const Archive *archive, GError **error);

size_t archive_member_count(const Archive *archive);
const Member *archive_member(const Archive *archive, size_t index);

/* NULL if there is none; the error then tells a missing member from a file cut short. */
const Member *archive_find(const Archive *archive, const char *name, GError **error);

/*
 * The Members named `prefix` and a number, from `first` on and as far as they go without a gap.
 * Sets `error` as well if the next one is missing: there are later ones, or fewer than `least`.
 */
GPtrArray *archive_find_series(Archive *archive, const char *prefix, unsigned first, uint64_t least,
                               GError **error);

/* All of a member's packed bytes, and `spare` zeros after them; NULL if they cannot be read. */
uint8_t *archive_read_packed(Archive *archive, const Member *member, size_t spare);

/* A place in a member's packed bytes. Several may be in use at once, on any threads. */
typedef struct {
	Archive *archive;
	const Member *member;
	uint64_t left;
	struct zip_file *opened;
} PackedReader;

PackedReader packed_reader_begin(Archive *archive, const Member *member);
void packed_reader_clear(PackedReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PackedReader, packed_reader_clear)

/* `size` must not be more than is left. */
bool packed_read(PackedReader *reader, void *bytes, size_t size, GError **error);
