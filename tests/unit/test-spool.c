/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The spool against a plain array. */
#include "base/spool.h"

static void test_random_use(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autoptr(Spool) spool = spool_new(1000);
	g_autoptr(GByteArray) model = g_byte_array_new();
	uint8_t bytes[1500];

	for (int round = 0; round < 5000; round++) {
		size_t size = (size_t)g_rand_int_range(random, 1, round % 3 ? 200 : sizeof(bytes));

		for (size_t i = 0; i < size; i++)
			bytes[i] = (uint8_t)g_rand_int(random);
		g_assert_true(spool_append(spool, bytes, size, NULL));
		g_byte_array_append(model, bytes, (guint)size);

		size_t offset = (size_t)g_rand_int_range(random, 0, (int)model->len);

		size = MIN(sizeof(bytes), model->len - offset);
		g_assert_true(spool_read(spool, offset, bytes, size, NULL));
		g_assert_cmpmem(bytes, size, model->data + offset, size);
		if (round % 4 == 0) {
			spool_discard(spool, offset);
			g_byte_array_remove_range(model, 0, (guint)offset);
		}
		g_assert_cmpuint(spool_size(spool), ==, model->len);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/spool/random-use", test_random_use);
	return g_test_run();
}
