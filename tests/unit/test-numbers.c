/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decimal text to floats and back, against the C library. */
#include <math.h>
#include <stdlib.h>

#include "input/numbers/decimal.h"
#include "output/number-text.h"

#include <glib.h>

static void assert_reads_like_strtof(const char *text)
{

	float expected = strtof(text, NULL), value;
	Decimal number;

	g_assert_cmpuint(decimal_read(text, strlen(text), PLAIN_NUMBERS, &number), ==,
	                 strlen(text));
	value = decimal_to_float(&number, 0, text, strlen(text));
	g_assert_cmpmem(&value, sizeof(value), &expected, sizeof(expected));

	if (!number.dropped && decimal_to_float_fast(&number, 0, &value))
		g_assert_cmpmem(&value, sizeof(value), &expected, sizeof(expected));
}

static float random_float(GRand *random)
{
	for (;;) {
		guint32 bits = g_rand_int(random);
		float value;

		memcpy(&value, &bits, sizeof(value));
		if (isfinite(value))
			return value;
	}
}

/* Halfway between two floats is where rounding twice goes wrong. */
static void test_rounding_is_correct(void)
{
	static const char *const hard[] = { "16777217",
		                            "1.00000005960464477539062500001",
		                            "1.000000059604644775390625",
		                            "-0.0",
		                            "1e-45",
		                            "7e-46",
		                            "3.4028235e38",
		                            "3.5e38",
		                            "1e99999999999",
		                            ".5",
		                            "5.",
		                            "+0e-400" };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	char text[128];

	for (size_t i = 0; i < G_N_ELEMENTS(hard); i++)
		assert_reads_like_strtof(hard[i]);
	for (int i = 0; i < 50000; i++) {
		float value = random_float(random);

		g_snprintf(text, sizeof(text), "%.*g", g_rand_int_range(random, 1, 30),
		           ((double)value + (double)nextafterf(value, 0)) / 2);
		assert_reads_like_strtof(text);
	}
}

static void test_floats_come_back(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(2);
	char text[NUMBER_TEXT_BYTES], usual[NUMBER_TEXT_BYTES];

	for (int i = 0; i < 50000; i++) {
		double decimal = g_rand_int_range(random, -99999, 99999) * pow(10, i % 15 - 12);
		float value = random_float(random), short_value = (float)decimal;
		double spacing = fabs((double)short_value - (double)nextafterf(short_value, 0));

		*put_float(text, value) = '\0';
		g_assert_cmpfloat(strtof(text, NULL), ==, value);
		/* Halfway between two floats, more digits are the safe choice. */
		if (fabs(decimal - (double)short_value) > 0.49 * spacing)
			continue;
		*put_float(text, short_value) = '\0';
		g_snprintf(usual, sizeof(usual), "%g", (double)short_value);
		g_assert_cmpstr(text, ==, usual);
	}
}

static void test_whole_numbers(void)
{
	char text[NUMBER_TEXT_BYTES];

	for (unsigned i = 0; i <= MAX_POWER_OF_TEN; i++) {
		for (uint64_t number = power_of_ten(i) - 1; number <= power_of_ten(i); number++) {
			g_autofree char *expected = g_strdup_printf("%" G_GUINT64_FORMAT, number);

			*put_unsigned(text, number) = '\0';
			g_assert_cmpstr(text, ==, expected);
		}
	}
	*put_fixed(text, 41007, 3) = '\0';
	g_assert_cmpstr(text, ==, "41.007");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/numbers/rounding-is-correct", test_rounding_is_correct);
	g_test_add_func("/numbers/floats-come-back", test_floats_come_back);
	g_test_add_func("/numbers/whole-numbers", test_whole_numbers);
	return g_test_run();
}
