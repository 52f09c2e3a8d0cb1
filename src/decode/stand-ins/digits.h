/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Numbers for annotations, which are too many for printf(). */
#pragma once

#include <stdint.h>

enum { DIGITS_TEXT_BYTES = 64 + 1 };

#define BINARY "01"
#define OCTAL "01234567"
#define DECIMAL "0123456789"
#define UPPER_HEX "0123456789ABCDEF"
#define LOWER_HEX "0123456789abcdef"

/* Writes at least `width` digits and a NUL, and returns the place of the NUL. */
#define put_digits(out, value, digits, width)                                                      \
	put_in_base(out, value, digits, sizeof(digits) - 1, width)

static inline char *put_in_base(char *out, uint64_t value, const char *digits, unsigned base,
                                unsigned width)
{
	unsigned count = 1;

	for (uint64_t rest = value / base; rest; rest /= base)
		count++;

	char *end = out + (count > width ? count : width);

	*end = '\0';
	for (char *at = end; at > out; value /= base)
		*--at = digits[value % base];
	return end;
}
