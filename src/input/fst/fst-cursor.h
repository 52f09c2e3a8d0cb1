/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads an FST's numbers from memory. Past the end it gives zeros, and remembers that. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
	const uint8_t *at, *end;
	bool has_overrun;
} FstCursor;

static inline FstCursor fst_cursor(const void *bytes, size_t size)
{
	return (FstCursor){ bytes, (const uint8_t *)bytes + size, false };
}

static inline size_t fst_left(const FstCursor *cursor)
{
	return (size_t)(cursor->end - cursor->at);
}

/* NULL if there are not so many. */
static inline const uint8_t *fst_take_bytes(FstCursor *cursor, uint64_t size)
{
	const uint8_t *bytes = cursor->at;

	if (G_LIKELY(size <= fst_left(cursor))) {
		cursor->at += size;
		return bytes;
	}
	cursor->at = cursor->end;
	cursor->has_overrun = true;
	return NULL;
}

static inline uint8_t fst_take_byte(FstCursor *cursor)
{
	const uint8_t *byte = fst_take_bytes(cursor, 1);

	return byte ? *byte : 0;
}

static inline uint64_t fst_word_at(const uint8_t *bytes)
{
	uint64_t word;

	memcpy(&word, bytes, sizeof(word));
	return GUINT64_FROM_BE(word);
}

static inline uint64_t fst_take_word(FstCursor *cursor)
{
	const uint8_t *bytes = fst_take_bytes(cursor, sizeof(uint64_t));

	return bytes ? fst_word_at(bytes) : 0;
}

/* Seven bits a byte, the lowest first. */
static inline uint64_t fst_take_number(FstCursor *cursor)
{
	uint64_t number = 0;

	if (G_LIKELY(cursor->at < cursor->end && *cursor->at < 0x80))
		return *cursor->at++;
	for (unsigned shift = 0; shift < 64; shift += 7) {
		uint8_t byte = fst_take_byte(cursor);

		number |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return number;
	}
	cursor->has_overrun = true;
	return 0;
}

/* The same, with the top bit as a sign. */
static inline int64_t fst_take_signed(FstCursor *cursor)
{
	const uint8_t *start = cursor->at;
	uint64_t number = fst_take_number(cursor);
	size_t bits = 7 * (size_t)(cursor->at - start);

	if (bits && bits < 64 && number >> (bits - 1))
		number |= UINT64_MAX << bits;
	return (int64_t)number;
}

static inline const char *fst_take_text(FstCursor *cursor)
{
	const uint8_t *zero = memchr(cursor->at, 0, fst_left(cursor));
	const uint8_t *text =
		fst_take_bytes(cursor, zero ? (uint64_t)(zero - cursor->at) + 1 : UINT64_MAX);

	return text ? (const char *)text : "";
}
