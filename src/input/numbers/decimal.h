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
