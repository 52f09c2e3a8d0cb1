/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/number-text.h"

#include <glib.h>
#include <math.h>

#include "base/words.h"

enum { LEAST_DIGITS = 6, ALWAYS_ENOUGH_DIGITS = 9, LOWEST_PLAIN_EXPONENT = -4 };

static unsigned count_digits(uint64_t number)
{
	/* 1233 / 4096 is just below log10(2). */
	unsigned at_least = (64 - (unsigned)__builtin_clzll(number | 1)) * 1233 >> 12;

	return at_least + ((number | 1) >= power_of_ten(at_least));
}

static char *put_digits(char *out, uint64_t number, unsigned count)
{
	char *at = out + count;

	for (; at - out >= 2; number /= 100) {
		unsigned pair = (unsigned)(number % 100);

		*--at = (char)('0' + pair % 10);
		*--at = (char)('0' + pair / 10);
	}
	if (at > out)
		*out = (char)('0' + number);
	return out + count;
}

char *put_unsigned(char *out, uint64_t number)
{
	return put_digits(out, number, count_digits(number));
}

char *put_fixed(char *out, uint64_t number, unsigned decimals)
{
	if (!decimals)
		return put_unsigned(out, number);
	out = put_unsigned(out, number / power_of_ten(decimals));
	*out++ = '.';
	return put_digits(out, number % power_of_ten(decimals), decimals);
}

static double times_power_of_ten(double value, int exponent)
{
	if (exponent < -MAX_POWER_OF_TEN || exponent > MAX_POWER_OF_TEN)
		return value * pow(10, exponent);
	return exponent < 0 ? value / (double)power_of_ten((unsigned)-exponent)
	                    : value * (double)power_of_ten((unsigned)exponent);
}

/* digits * 10^exponent, the way %g with this precision lays it out. */
static char *put_general(char *out, uint64_t digits, int exponent, int precision)
{
	for (; digits % 10 == 0; digits /= 10)
		exponent++;

	int leading = exponent + (int)count_digits(digits) - 1;

	if (leading >= LOWEST_PLAIN_EXPONENT && leading < precision)
		return put_fixed(out, digits * power_of_ten((unsigned)MAX(0, exponent)),
		                 (unsigned)MAX(0, -exponent));
	out = put_fixed(out, digits, count_digits(digits) - 1);
	*out++ = 'e';
	*out++ = leading < 0 ? '-' : '+';
	return put_digits(out, (uint64_t)abs(leading), 2);
}

char *put_float(char *out, float value)
{
	if (isnan(value))
		return g_stpcpy(out, "nan");
	if (signbit(value))
		*out++ = '-';
	value = fabsf(value);
	if (isinf(value) || value == 0)
		return g_stpcpy(out, value == 0 ? "0" : "inf");

	/* Just inside the narrower half of the interval that rounds to this float. */
	double reach = 0.499 * ((double)value - (double)nextafterf(value, 0));
	int leading = (int)floor(log10((double)value));

	for (int precision = LEAST_DIGITS;; precision++) {
		int exponent = leading - precision + 1;
		double digits = rint(times_power_of_ten(value, -exponent));

		if (precision == ALWAYS_ENOUGH_DIGITS ||
		    fabs(times_power_of_ten(digits, exponent) - (double)value) < reach)
			return put_general(out, (uint64_t)digits, exponent, precision);
	}
}
