/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The short path for the numbers that fill most files. It gives up where decimal.h goes on. */
#pragma once

#include "input/numbers/decimal.h"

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
