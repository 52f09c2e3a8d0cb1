/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each piece of vector code against its portable twin. */
#include <stdlib.h>

#include "input/csv/rows/form.h"
#include "input/variables/bit-scan-avx2.h"
#include "runs/expand-vector.h"
#include "runs/expand.h"
#include "runs/run.h"

enum { ROUNDS = 2000 };

static void check_expander(GRand *random, Expander *expander, size_t unitsize)
{
	enum { RUNS = 20, WORDS = 4, ROOM = 1500 };
	uint64_t runs[RUNS * WORDS];
	g_autofree uint8_t *out = g_malloc(ROOM * unitsize + EXPAND_SLACK);
	size_t at = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(runs); i++)
		runs[i] = i % WORDS ? (uint64_t)g_rand_int(random) << 32 | g_rand_int(random)
		                    : g_rand_int(random) % (g_rand_boolean(random) ? 4 : 300);

	Expansion job = { runs, RUNS, WORDS, unitsize, out, ROOM };

	expander(&job);
	for (const uint64_t *run = runs; run < job.runs; run += WORDS)
		for (uint64_t i = 0; i < run[RUN_LENGTH]; i++, at += unitsize)
			g_assert_cmpmem(out + at, unitsize, run + RUN_STATE, unitsize);
	g_assert_true(job.out == out + at);
	g_assert_cmpuint(job.room, ==, ROOM - at / unitsize);
	g_assert_true(!job.run_count || job.runs[RUN_LENGTH] > job.room);
}

static void test_expanders(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);

	for (size_t round = 0; round < ROUNDS / 4; round++) {
		size_t unitsize = 1 + round % 24;

		check_expander(random, expand_portable, unitsize);
		check_expander(random, expander_for(unitsize), unitsize);
		check_expander(random, expand_128, (size_t)1 << round % 4);
	}
}

static void test_bit_scanners(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(2);
	char text[BIT_SCAN_BYTES + 1] = "";

	for (size_t round = 0; round < ROUNDS; round++) {
		size_t digits = round % (BIT_SCAN_BYTES + 1);

		for (size_t i = 0; i < BIT_SCAN_BYTES; i++)
			text[i] = g_rand_boolean(random) ? '1' : '0';
		text[digits] = " x2/\n\xb0"[round % 6];

		ScannedBits portable = bit_scan_portable(text), fastest = bit_scanner()(text);

		g_assert_cmpuint(portable.digits, ==, digits);
		g_assert_cmpuint(portable.value, ==, digits ? strtoull(text, NULL, 2) : 0);
		g_assert_cmpuint(fastest.digits, ==, portable.digits);
		g_assert_cmpuint(fastest.value, ==, portable.value);
	}
}

static void test_digit_gathering(void)
{
	static const unsigned radixes[] = { 2, 8, 10, 16 };
	g_autoptr(GRand) random = g_rand_new_with_seed(4);

	for (size_t round = 0; round < ROUNDS; round++) {
		size_t vectors = 1 + round % FORM_VECTORS, first = round % (sizeof(Bytes) + 1);
		unsigned radix = radixes[round % G_N_ELEMENTS(radixes)];
		Bytes values[FORM_VECTORS];
		uint8_t *digits = (uint8_t *)values, places[sizeof(Bytes)];
		uint64_t number = 0;

		for (size_t i = 0; i < sizeof(values); i++)
			digits[i] = (uint8_t)g_rand_int_range(random, 0, (int)radix);
		memset(places, NO_DIGIT, first);
		for (size_t i = first; i < sizeof(places); i++) {
			places[i] = (uint8_t)(g_rand_int(random) % (vectors * sizeof(Bytes)));
			number = number * radix + digits[places[i]];
		}
		g_assert_cmpuint(gather_portably(values, vectors, places, radix), ==, number);
#ifdef HAVE_AVX2_CODE
		if (cpu_has_avx2())
			g_assert_cmpuint(gather_with_avx2(values, vectors, places, radix), ==,
			                 number);
#endif
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/vector/expanders", test_expanders);
	g_test_add_func("/vector/bit-scanners", test_bit_scanners);
	g_test_add_func("/vector/digit-gathering", test_digit_gathering);
	return g_test_run();
}
