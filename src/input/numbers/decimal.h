/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decimal numbers in text, read exactly. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/words.h"

/* digits * 10^exponent. Digits past the nineteenth are dropped, and counted. */
typedef struct {
	uint64_t digits;
	int exponent;
	int dropped;
	bool is_negative;
} Decimal;

typedef struct {
	char decimal_mark;
	char group_mark; /* between thousands, or 0 */
} NumberStyle;

#define PLAIN_NUMBERS ((NumberStyle){ '.', 0 })

/* Reads the number that `text` starts with. Returns its length, or 0 if there is none. */
size_t decimal_read(const char *text, size_t size, NumberStyle style, Decimal *number);

/* The nearest float to number * 10^scale. `text` and `size` are what decimal_read() used. */
float decimal_to_float(const Decimal *number, int scale, const char *text, size_t size);

double decimal_to_double(const Decimal *number, int scale);

/* The nearest whole number to number * 10^scale. Fails if that has more than 37 digits. */
bool decimal_to_whole(const Decimal *number, int scale, Int128 *whole);

/* Reads a whole cell that says "nan", "inf" or the like. */
bool read_non_finite(const char *text, size_t size, float *value);

/*
 * The short path of decimal_to_float(), inline for the numbers that fill most files.
 */

/* Within these, any number of digits but 0 gives a float that is neither infinite nor subnormal. */
enum { FAST_POWER_MIN = -37, FAST_POWER_MAX = 19 };

/* The bits that a double has more than a float, and how close to half of them is too close. */
enum { FLOAT_SPARE_BITS = 29, FLOAT_MIDPOINT = 1 << (FLOAT_SPARE_BITS - 1), MIDPOINT_MARGIN = 8 };

/* 10^n, rounded to the nearest, from n = FAST_POWER_MIN on. */
extern const double decimal_powers[FAST_POWER_MAX - FAST_POWER_MIN + 1];

static inline bool is_digit(char letter)
{
	return (unsigned char)(letter - '0') < 10;
}

/*
 * The product in double precision is off by a few units of its last place at most. Rounding it to a
 * float is therefore right, unless it lies that close to the midpoint of two floats.
 */
static inline bool decimal_to_float_fast(const Decimal *number, int scale, float *value)
{
	int exponent = number->exponent + scale;
	uint64_t bits;

	if (exponent < FAST_POWER_MIN || exponent > FAST_POWER_MAX || (int64_t)number->digits < 0)
		return false;

	double product =
		(double)(int64_t)number->digits * decimal_powers[exponent - FAST_POWER_MIN];

	memcpy(&bits, &product, sizeof(bits));
	if (((bits - FLOAT_MIDPOINT + MIDPOINT_MARGIN) & low_bits(FLOAT_SPARE_BITS)) <=
	    MIDPOINT_MARGIN + MIDPOINT_MARGIN)
		return false;
	bits |= (uint64_t)number->is_negative << 63;
	memcpy(&product, &bits, sizeof(bits));
	*value = (float)product;
	return true;
}
