/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each piece of vector code against its portable twin. */
#include <stdlib.h>

#include "bus/expand.h"
#include "bus/runs.h"
#include "input/csv/number-shape.h"
#include "input/variables/bit-scan.h"
#include "output/edge-scan.h"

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

static void test_edge_scanners(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(3);

	for (size_t round = 0; round < ROUNDS; round++) {
		size_t unitsize = 1 + round % 11,
		       size = unitsize * (size_t)g_rand_int_range(random, 1, 100);
		size_t edge = (size_t)g_rand_int_range(random, (int)unitsize, (int)size + 1);
		g_autofree uint8_t *samples = g_malloc(size);

		for (size_t i = 0; i < size; i++)
			samples[i] = (uint8_t)(i % unitsize + (i == edge));
		g_assert_true(edge_scan_portable(samples + unitsize, samples + size, unitsize) ==
		              samples + edge);
		g_assert_true(edge_scan_128(samples + unitsize, samples + size, unitsize) ==
		              samples + edge);
		g_assert_true(edge_scanner()(samples + unitsize, samples + size, unitsize) ==
		              samples + edge);
	}
}

/* Returns how many rows it converted, all of them rightly. */
static size_t check_shape_code(const ShapeCode *code, const GString *text)
{
	NumberShape shapes[2];
	RowShape shape = { .numbers = shapes, .width = 2 };
	ScannedNumber numbers[2 * SCAN_ROWS];
	ScannedRows rows = { .starts = { text->str }, .numbers = numbers };
	float values[SCAN_ROWS];

	if (!row_shape_learn(&shape, text->str, ',', '.'))
		return 0;

	size_t count = code->scan(&shape, strrchr(text->str, '\n'), SCAN_ROWS, &rows);

	count = code->to_floats(numbers + SCAN_ROWS, count, -shapes[1].decimals, (char *)values,
	                        sizeof(*values));
	for (size_t i = 0; i < count; i++) {
		float expected = strtof(strchr(rows.starts[i], ',') + 1, NULL);

		g_assert_cmpmem(&values[i], sizeof(*values), &expected, sizeof(expected));
	}
	return count;
}

static void test_shape_code(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(4);
	size_t converted = 0;

	for (int round = 0; round < ROUNDS; round++) {
		g_autoptr(GString) text = g_string_new(NULL);

		for (int row = 0; row < SCAN_ROWS; row++)
			g_string_append_printf(
				text, round % 2 ? "%d,%.*e\r\n" : "%d, %+.*f,\n", row % 10,
				round / 2 % 10,
				g_rand_double_range(random, -9, 9) *
					(round % 2 ? 1e-20 * g_rand_int(random) : 1));
		text->str[g_rand_int_range(random, 20, (int)text->len - 2)] = ",.e-+x 7"[round % 8];
		g_string_append(text, "padding to be read past the end");

		size_t count = check_shape_code(&shape_code_portable, text);

		if (shape_code())
			g_assert_cmpuint(check_shape_code(shape_code(), text), ==, count);
		converted += count;
	}
	g_assert_cmpuint(converted, >, ROUNDS * SCAN_ROWS / 4);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/vector/expanders", test_expanders);
	g_test_add_func("/vector/bit-scanners", test_bit_scanners);
	g_test_add_func("/vector/edge-scanners", test_edge_scanners);
	g_test_add_func("/vector/shape-code", test_shape_code);
	return g_test_run();
}
