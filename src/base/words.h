/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Eight bytes at a time. Words are little-endian: the first byte is the lowest. */
#pragma once

#include <stdint.h>
#include <string.h>

__extension__ typedef unsigned __int128 Uint128;
__extension__ typedef __int128 Int128;

#define EVERY_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

static inline uint64_t load_word(const void *from)
{
	uint64_t word;

	memcpy(&word, from, sizeof(word));
	return word;
}

static inline void store_word(void *to, uint64_t word)
{
	memcpy(to, &word, sizeof(word));
}

/* Repeats the first `filled` bytes until there are `size`. */
static inline void repeat_bytes(void *bytes, size_t filled, size_t size)
{
	for (; filled < size; filled *= 2)
		memcpy((char *)bytes + filled, bytes,
		       filled < size - filled ? filled : size - filled);
}

/* A word with its `count` (0 to 64) lowest bits set. */
static inline uint64_t low_bits(size_t count)
{
	return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

/* How many bytes come before the first that is not 0; 8 if all are. */
static inline unsigned leading_zero_bytes(uint64_t word)
{
	return word ? (unsigned)__builtin_ctzll(word) / 8 : 8;
}

/* The top bit of the first byte that is no decimal digit, and perhaps those of later bytes. */
static inline uint64_t non_digits(uint64_t word)
{
	uint64_t values = word ^ EVERY_BYTE('0');

	/* Adding 0x76 sets the top bit of a byte above 9. */
	return ((values + EVERY_BYTE(0x76)) | values) & EVERY_BYTE(0x80);
}

/* How many of the first bytes are decimal digits. */
static inline unsigned leading_digits(uint64_t word)
{
	return leading_zero_bytes(non_digits(word));
}

/* The number that the first `count` (1 to 8) bytes spell, which must be digits. */
static inline uint64_t digits_value(uint64_t word, unsigned count)
{
	/* Each multiplication joins neighbours: into pairs, then fours, then all eight. */
	word = (word & EVERY_BYTE(0x0f)) << (64 - 8 * count);
	word = (word * (1 + (10 << 8)) >> 8) & UINT64_C(0x00ff00ff00ff00ff);
	word = (word * (1 + (100 << 16)) >> 16) & UINT64_C(0x0000ffff0000ffff);
	return word * (1 + (UINT64_C(10000) << 32)) >> 32;
}

enum { MAX_POWER_OF_TEN = 19 };

static inline uint64_t power_of_ten(unsigned exponent)
{
	static const uint64_t powers[MAX_POWER_OF_TEN + 1] = {
		1,
		10,
		100,
		1000,
		10000,
		100000,
		1000000,
		10000000,
		100000000,
		1000000000,
		10000000000,
		100000000000,
		1000000000000,
		10000000000000,
		100000000000000,
		1000000000000000,
		10000000000000000,
		100000000000000000,
		1000000000000000000,
		UINT64_C(10000000000000000000),
	};

	return powers[exponent];
}

/* The greatest common divisor; that of 0 and n is n. */
static inline uint64_t common_divisor(uint64_t a, uint64_t b)
{
	while (a) {
		uint64_t rest = b % a;

		b = a;
		a = rest;
	}
	return b;
}
