/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The vector scans for a change, against a loop over the samples. */
#include <glib.h>

#include "decode/change-scan.h"

static void check_scanner(ChangeScanner *scan)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);

	for (int round = 0; round < 20000; round++) {
		int size = g_rand_int_range(random, 1, SCAN_VECTOR_BYTES + 1);
		int count = g_rand_int_range(random, 1, 2 + 600 / size);
		int bit = g_rand_int_range(random, 0, 8 * size);
		int change = g_rand_int_range(random, 1, count + 1);
		g_autofree uint8_t *samples = g_malloc((size_t)size * (size_t)count);
		ScanMask mask;

		for (int i = 0; i < size * count; i++) {
			samples[i] = (uint8_t)g_rand_int(random);
			if (i % size == bit / 8 && i / size <= change)
				samples[i] = (uint8_t)((samples[i] & ~(1 << bit % 8)) |
				                       (i / size == change) << bit % 8);
		}
		scan_mask_clear(&mask, (size_t)size);
		scan_mask_add(&mask, (size_t)bit);
		g_assert_cmpint(
			(scan(samples + size, samples + (ptrdiff_t)size * count, &mask) - samples) /
				size,
			==, change);
	}
}

static void test_portable(void)
{
	check_scanner(change_scan_portable);
}

static void test_fastest(void)
{
	check_scanner(change_scanner());
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/change-scan/portable", test_portable);
	g_test_add_func("/change-scan/fastest", test_fastest);
	return g_test_run();
}
