/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a ZIP file states about one of its members. None of it is trusted. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { METHOD_STORED = 0, METHOD_DEFLATED = 8 };

typedef struct {
	const char *name;
	uint64_t size, packed_size;
	uint64_t
		place; /* its index in the directory or, if there is none, the offset of its data */
	uint32_t crc;
	uint16_t method;
	bool is_cut; /* the file ends in it, so `size` is only an upper bound */
} Member;

/*
 * A checksum vouches for a whole member only, so a member's samples are held back until it has been
 * checked. Larger members than this are too much to lose to one bad byte: they are handed on as
 * they come.
 */
enum { MOST_HELD_BACK_BYTES = 16 << 20 };

static inline bool member_is_held_back(const Member *member)
{
	return member->size <= MOST_HELD_BACK_BYTES && !member->is_cut;
}
