/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A spool of numbers in which small ones take little room. A number is a tag byte, with its lowest
 * four bits and a count, and then that many bytes of the rest. So no branch depends on its size.
 */
#pragma once

#include "base/words.h"
#include "runs/spool.h"

enum { VARINT_BUFFER_BYTES = 16 << 10, MAX_VARINT_BYTES = 9, VARINT_TAG_BITS = 4 };

typedef struct {
	Spool *spool;
	GError *error;
	bool is_reading;
	uint64_t read_offset; /* of the buffer */
	uint8_t *at, *limit;  /* the buffer must be turned over once `at` is past `limit` */
	uint8_t buffer[VARINT_BUFFER_BYTES];
} VarintSpool;

VarintSpool *varint_spool_new(void);
void varint_spool_free(VarintSpool *spool);

void varint_spool_write_buffer(VarintSpool *spool);
void varint_spool_read_buffer(VarintSpool *spool);

/* A failure of the temporary file shows at the next rewind or check, to keep this simple. */
static inline void varint_spool_put(VarintSpool *spool, uint64_t number)
{
	uint64_t rest = number >> VARINT_TAG_BITS;
	unsigned size = (63 - (unsigned)__builtin_clzll(rest << 1 | 1) + 7) / 8;

	if (G_UNLIKELY(spool->at > spool->limit))
		varint_spool_write_buffer(spool);

	uint8_t *at = spool->at;

	*at = (uint8_t)(size << VARINT_TAG_BITS | (number & low_bits(VARINT_TAG_BITS)));
	memcpy(at + 1, &rest, sizeof(rest));
	spool->at = at + 1 + size;
}

/* Ends the writing, and starts to read from the first number. */
void varint_spool_rewind(VarintSpool *spool);

/* Gives 0 after a failure. */
static inline uint64_t varint_spool_get(VarintSpool *spool)
{
	if (G_UNLIKELY(spool->at > spool->limit))
		varint_spool_read_buffer(spool);

	const uint8_t *at = spool->at;
	size_t size = *at >> VARINT_TAG_BITS;
	/* In two steps, since a shift by 64 is undefined. */
	uint64_t beyond = UINT64_MAX << 4 * size << 4 * size;

	spool->at += 1 + size;
	return (load_word(at + 1) & ~beyond) << VARINT_TAG_BITS | (*at & low_bits(VARINT_TAG_BITS));
}

bool varint_spool_check(const VarintSpool *spool, GError **error);
uint64_t varint_spool_bytes(const VarintSpool *spool);
