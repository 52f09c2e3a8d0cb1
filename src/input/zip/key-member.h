/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A member of `key = value` lines, such as sigrok and DSView describe a capture with. */
#pragma once

#include "input/zip/archive.h"

typedef struct {
	GKeyFile *file;
	const char *name; /* of the member */
	char *group;      /* the first whose name starts as asked */
} KeyMember;

bool key_member_read(KeyMember *keys, Archive *archive, const char *name, const char *group_prefix,
                     size_t limit, GError **error);
void key_member_clear(KeyMember *keys);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KeyMember, key_member_clear)

/* These two leave `*value` as it is if there is no such key. */
bool key_member_count(const KeyMember *keys, const char *key, uint64_t most, uint64_t *value,
                      GError **error);
bool key_member_rate(const KeyMember *keys, uint64_t *rate, GError **error);

/* Whether a key is `stem` and a number, such as "probe3". */
bool key_is_numbered(const char *key, const char *stem, uint64_t *number);
