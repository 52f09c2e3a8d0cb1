/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The spools against plain arrays. */
#include "runs/spool.h"
#include "runs/varint-spool.h"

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

static uint64_t random_number(GRand *random)
{
	uint64_t bits = g_rand_boolean(random)
	                        ? UINT64_MAX
	                        : (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);

	return bits & low_bits((size_t)g_rand_int_range(random, 0, 65));
}

static void test_numbers_of_every_size(void)
{
	enum { COUNT = 50000 };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	VarintSpool *spool = varint_spool_new();

	for (int i = 0; i < COUNT; i++)
		varint_spool_put(spool, random_number(random));
	for (int pass = 0; pass < 2; pass++) {
		g_rand_set_seed(random, 1);
		varint_spool_rewind(spool);
		for (int i = 0; i < 2 * COUNT; i++)
			g_assert_cmpuint(varint_spool_get(spool), ==,
			                 i < COUNT ? random_number(random) : 0);
	}
	g_assert_true(varint_spool_check(spool, NULL));
	varint_spool_free(spool);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/spool/random-use", test_random_use);
	g_test_add_func("/spool/numbers-of-every-size", test_numbers_of_every_size);
	return g_test_run();
}
