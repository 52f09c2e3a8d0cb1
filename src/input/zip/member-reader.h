/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Unpacks one member of a ZIP file, with ISA-L, and checks it. */
#pragma once

#include "input/zip/archive.h"

typedef struct MemberReader MemberReader;

MemberReader *member_reader_new(Archive *archive, const Member *member);
void member_reader_free(MemberReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MemberReader, member_reader_free)

/*
 * Returns how many bytes it gave: fewer than `size` only at the end or at damage. The call that
 * meets damage sets `error`, and later calls give nothing. The checksum is known with the last
 * byte.
 */
size_t member_read(MemberReader *reader, void *bytes, size_t size, GError **error);

bool member_reader_has_ended(const MemberReader *reader);

/* Unpacks a member only to find damage. */
bool member_check(Archive *archive, const Member *member, GError **error);

/* The whole of the member with that name, or NULL. It is refused past `limit` bytes. */
GString *member_read_text(Archive *archive, const char *name, size_t limit, GError **error);
