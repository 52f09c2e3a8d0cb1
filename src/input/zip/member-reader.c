/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/zip/member-reader.h"

#include <inttypes.h>
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include "base/error.h"
#include "base/si.h"

enum { PACKED_BYTES = 32 << 10, STEP_BYTES = 64 << 10, MOST_INFLATED_AT_ONCE = 1 << 30 };

struct MemberReader {
	PackedReader packed;
	uint64_t given;
	uint32_t crc;
	bool has_ended;
	struct inflate_state inflater;
	uint8_t input[PACKED_BYTES];
};

MemberReader *member_reader_new(Archive *archive, const Member *member)
{
	MemberReader *reader = g_new(MemberReader, 1);

	reader->packed = packed_reader_begin(archive, member);
	reader->given = reader->crc = 0;
	reader->has_ended = false;
	isal_inflate_init(&reader->inflater);
	return reader;
}

void member_reader_free(MemberReader *reader)
{
	if (reader)
		packed_reader_clear(&reader->packed);
	g_free(reader);
}

static bool fail_damaged(const MemberReader *reader, const char *cause, GError **error)
{
	const Member *member = reader->packed.member;

	if (member->is_cut)
		return archive_check_whole(reader->packed.archive, error);
	return fail(error, ERROR_DATA, "%s is damaged: %s%s", excerpt_of(member->name).text, cause,
	            member_is_held_back(member) ? "" : ", so what came from it may be wrong");
}

static bool copy_stored(MemberReader *reader, uint8_t *bytes, size_t size, size_t *got,
                        GError **error)
{
	size = MIN(size, reader->packed.left);
	if (size && !packed_read(&reader->packed, bytes, size, error))
		return false;
	*got = size;
	return true;
}

static bool inflate_some(MemberReader *reader, uint8_t *bytes, size_t size, size_t *got,
                         GError **error)
{
	struct inflate_state *inflater = &reader->inflater;

	inflater->next_out = bytes;
	inflater->avail_out = (uint32_t)MIN(size, MOST_INFLATED_AT_ONCE);
	do {
		if (!inflater->avail_in && reader->packed.left) {
			inflater->next_in = reader->input;
			inflater->avail_in = (uint32_t)MIN(PACKED_BYTES, reader->packed.left);
			if (!packed_read(&reader->packed, reader->input, inflater->avail_in, error))
				return false;
		}
		if (isal_inflate(inflater) != ISAL_DECOMP_OK)
			return fail_damaged(reader, "its packed data is not valid", error);
		*got = (size_t)(inflater->next_out - bytes);
	} while (!*got && inflater->block_state != ISAL_BLOCK_FINISH && !inflater->avail_in &&
	         reader->packed.left);
	return true;
}

static bool read_some(MemberReader *reader, uint8_t *bytes, size_t size, size_t *got,
                      GError **error)
{
	const Member *member = reader->packed.member;

	size = MIN(size, member->size - reader->given);
	if (size && !(member->method == METHOD_DEFLATED ? inflate_some : copy_stored)(
			    reader, bytes, size, got, error))
		return false;
	if (size && !*got)
		return fail_damaged(reader, "it is shorter than stated", error);
	reader->crc = crc32_gzip_refl(reader->crc, bytes, *got);
	reader->given += *got;
	reader->has_ended = reader->given == member->size;
	return !reader->has_ended || (reader->crc == member->crc && !member->is_cut) ||
	       fail_damaged(reader, "its checksum is wrong", error);
}

size_t member_read(MemberReader *reader, void *bytes, size_t size, GError **error)
{
	size_t done = 0;

	while (done < size && !reader->has_ended) {
		size_t got = 0;

		if (!read_some(reader, (uint8_t *)bytes + done, size - done, &got, error))
			reader->has_ended = true;
		done += got;
	}
	return done;
}

bool member_reader_has_ended(const MemberReader *reader)
{
	return reader->has_ended;
}

/* Appends to `text`, unless that is NULL. */
static bool read_all(Archive *archive, const Member *member, GString *text, size_t limit,
                     GError **error)
{
	g_autoptr(MemberReader) reader = member_reader_new(archive, member);
	g_autofree char *bytes = g_malloc(STEP_BYTES);
	GError *damage = NULL;

	while (!reader->has_ended) {
		size_t size = member_read(reader, bytes, STEP_BYTES, &damage);

		if (text)
			g_string_append_len(text, bytes, (gssize)size);
		if (text && text->len > limit && !damage)
			return fail(error, ERROR_DATA, "%s is larger than the limit of %s",
			            excerpt_of(member->name).text, si_bytes((double)limit).text);
	}
	if (damage)
		g_propagate_error(error, damage);
	return !damage;
}

bool member_check(Archive *archive, const Member *member, GError **error)
{
	return read_all(archive, member, NULL, 0, error);
}

GString *member_read_text(Archive *archive, const char *name, size_t limit, GError **error)
{
	const Member *member = archive_find(archive, name, error);
	g_autoptr(GString) text = g_string_new(NULL);

	return member && read_all(archive, member, text, limit, error) ? g_steal_pointer(&text)
	                                                               : NULL;
}
