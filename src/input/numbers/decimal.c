/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/numbers/decimal.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "input/numbers/cursor.h"

#define MINUS_SIGN "\xe2\x88\x92"
#define INFINITY_SIGN "\xe2\x88\x9e"

enum { MAX_EXPONENT = 100000, GROUP_DIGITS = 3 };

const double decimal_powers[] = {
	1e-37, 1e-36, 1e-35, 1e-34, 1e-33, 1e-32, 1e-31, 1e-30, 1e-29, 1e-28, 1e-27, 1e-26,
	1e-25, 1e-24, 1e-23, 1e-22, 1e-21, 1e-20, 1e-19, 1e-18, 1e-17, 1e-16, 1e-15, 1e-14,
	1e-13, 1e-12, 1e-11, 1e-10, 1e-9,  1e-8,  1e-7,  1e-6,  1e-5,  1e-4,  1e-3,  1e-2,
	1e-1,  1e0,   1e1,   1e2,   1e3,   1e4,   1e5,   1e6,   1e7,   1e8,   1e9,   1e10,
	1e11,  1e12,  1e13,  1e14,  1e15,  1e16,  1e17,  1e18,  1e19,
};

/* Returns whether the sign is a minus. */
static bool read_sign(Cursor *cursor)
{
	return !skip_one_of(cursor, "+") &&
	       (skip_one_of(cursor, "-") || skip_word(cursor, MINUS_SIGN));
}

static size_t digits_ahead(const char *at, const char *end)
{
	size_t count = 0;

	while (at + count < end && is_digit(at[count]))
		count++;
	return count;
}

static size_t read_digits(Cursor *cursor, Decimal *number)
{
	size_t count = digits_ahead(cursor->at, cursor->end), kept = 0;
	uint64_t digits = number->digits;

	for (; kept < count && digits < power_of_ten(MAX_POWER_OF_TEN - 1); kept++)
		digits = digits * 10 + (uint64_t)(cursor->at[kept] - '0');
	number->digits = digits;
	number->dropped += (int)(count - kept);
	cursor->at += count;
	return count;
}

/* Skips a mark that stands before a group of three digits, or before a shorter last one. */
static bool skip_group_mark(Cursor *cursor, char mark, bool may_be_short)
{
	Cursor after = *cursor;

	/* A space, a no-break space or a narrow one can be nothing else, so they always count. */
	if (!skip_one_of(&after, (char[]){ ' ', mark, '\0' }) && !skip_word(&after, "\xc2\xa0") &&
	    !skip_word(&after, "\xe2\x80\xaf"))
		return false;

	size_t count = digits_ahead(after.at, after.end);

	if (count != GROUP_DIGITS && !(may_be_short && count && count < GROUP_DIGITS))
		return false;
	*cursor = after;
	return true;
}

static int read_exponent(Cursor *cursor)
{
	Cursor after = *cursor;
	int exponent = 0;

	if (!skip_one_of(&after, "eE"))
		return 0;

	bool is_negative = read_sign(&after);

	for (; after.at < after.end && is_digit(*after.at); *cursor = after)
		exponent = MIN(MAX_EXPONENT, exponent) * 10 + (*after.at++ - '0');
	return is_negative ? -exponent : exponent;
}

size_t decimal_read(const char *text, size_t size, NumberStyle style, Decimal *number)
{
	Cursor cursor = { text, text + size };
	size_t decimals = 0;

	*number = (Decimal){ .is_negative = read_sign(&cursor) };
	/* Data loggers pad between the sign and the digits. */
	while (cursor.at > text && skip_one_of(&cursor, " "))
		;

	size_t whole = read_digits(&cursor, number);

	while (whole && whole <= GROUP_DIGITS && number->digits &&
	       skip_group_mark(&cursor, style.group_mark, false))
		read_digits(&cursor, number);
	if (skip_one_of(&cursor, (char[]){ style.decimal_mark, '\0' })) {
		decimals = read_digits(&cursor, number);
		while (decimals && decimals % GROUP_DIGITS == 0 &&
		       skip_group_mark(&cursor, 0, true))
			decimals += read_digits(&cursor, number);
	}
	if (!whole && !decimals)
		return 0;
	number->exponent = read_exponent(&cursor) + number->dropped - (int)decimals;
	return (size_t)(cursor.at - text);
}

float decimal_to_float(const Decimal *number, int scale, const char *text, size_t size)
{
	float value;

	if (decimal_to_float_fast(number, scale, &value))
		return value;

	/* Without a decimal mark, strtof() reads the same in every locale. */
	g_autoptr(GString) plain = g_string_new(number->is_negative ? "-" : "");

	for (size_t i = 0; i < size && g_ascii_tolower(text[i]) != 'e'; i++)
		if (is_digit(text[i]))
			g_string_append_c(plain, text[i]);
	g_string_append_printf(plain, "e%d", number->exponent - number->dropped + scale);
	return strtof(plain->str, NULL);
}

double decimal_to_double(const Decimal *number, int scale)
{
	int exponent = number->exponent + scale;
	double digits = number->is_negative ? -(double)number->digits : (double)number->digits;

	double power = abs(exponent) <= FAST_POWER_MAX
	                       ? decimal_powers[abs(exponent) - FAST_POWER_MIN]
	                       : pow(10, abs(exponent));

	return exponent < 0 ? digits / power : digits * power;
}

bool decimal_to_whole(const Decimal *number, int scale, Int128 *whole)
{
	int exponent = number->exponent + scale;
	Int128 value = 0;

	if (exponent >= MAX_POWER_OF_TEN && number->digits)
		return false;
	if (exponent >= 0 && number->digits) {
		value = (Int128)number->digits * power_of_ten((unsigned)exponent);
	} else if (exponent < 0 && exponent >= -MAX_POWER_OF_TEN) {
		uint64_t divisor = power_of_ten((unsigned)-exponent);

		value = number->digits / divisor + (number->digits % divisor >= divisor / 2);
	}
	*whole = number->is_negative ? -value : value;
	return true;
}

bool read_non_finite(const char *text, size_t size, float *value)
{
	static const struct {
		const char *word;
		float value;
	} words[] = { { "inf", INFINITY },
		      { "infinity", INFINITY },
		      { INFINITY_SIGN, INFINITY },
		      { "1.#inf", INFINITY },
		      { "ol", INFINITY },
		      { "ovf", INFINITY },
		      { "1.#ind", NAN },
		      { "1.#qnan", NAN },
		      { "nan(ind)", NAN },
		      { "nan", NAN },
		      { "na", NAN },
		      { "n/a", NAN },
		      { "#n/a", NAN },
		      { "null", NAN },
		      { "#div/0!", NAN },
		      { "#nv", NAN },
		      { "#n/d", NAN },
		      { "#n/b", NAN },
		      { "none", NAN },
		      { "<na>", NAN },
		      { "#value!", NAN },
		      { "#num!", NAN },
		      { "#wert!", NAN },
		      { "#zahl!", NAN },
		      { "nat", NAN },
		      { "\\n", NAN },
		      { "undefined", NAN },
		      { "missing", NAN },

		      { "---", NAN },
		      { "-", NAN },
		      { "--", NAN } };
	Cursor cursor = { text, text + size };
	bool is_negative = size > 1 && text[1] != '-' && read_sign(&cursor);

	size = (size_t)(cursor.end - cursor.at);
	for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
		if (size && (*cursor.at | 0x20) == (*words[i].word | 0x20) &&
		    size == strlen(words[i].word) &&
		    !g_ascii_strncasecmp(cursor.at, words[i].word, size)) {
			*value = is_negative && isinf(words[i].value) ? -INFINITY : words[i].value;
			return true;
		}
	}
	return false;
}
