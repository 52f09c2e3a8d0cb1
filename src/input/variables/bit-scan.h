/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads a string of '0' and '1' as a number. */
#pragma once

#include "base/words.h"

/* A scanner stops after this many digits, and may read this many bytes in any case. */
enum { BIT_SCAN_BYTES = 64 };

typedef struct {
	uint64_t value; /* the last digit is bit 0 */
	size_t digits;
} ScannedBits;

typedef ScannedBits BitScanner(const char *text);

BitScanner bit_scan_portable;

/* How many of a word's first bytes are '0' or '1'. */
static inline unsigned leading_bits(uint64_t word)
{
	return leading_zero_bytes((word & EVERY_BYTE(0xfe)) ^ EVERY_BYTE('0'));
}

/* The lowest bits of a word's bytes; the first byte gives the highest of the eight. */
static inline uint64_t bits_value(uint64_t word)
{
	return (word & EVERY_BYTE(1)) * UINT64_C(0x8040201008040201) >> 56;
}
