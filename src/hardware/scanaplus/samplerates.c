/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "hardware/scanaplus/samplerates.h"

static int compare_rates(const void *a, const void *b)
{
	uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;

	return (first > second) - (first < second);
}

/* In rising order. 100 million has no prime factors but 2 and 5. */
static GArray *all_rates(void)
{
	GArray *rates = g_array_new(FALSE, FALSE, sizeof(uint64_t));

	for (uint64_t fives = 1; SCANAPLUS_SAMPLERATE % fives == 0; fives *= 5)
		for (uint64_t rate = fives; SCANAPLUS_SAMPLERATE % rate == 0; rate *= 2)
			g_array_append_val(rates, rate);
	g_array_sort(rates, compare_rates);
	return rates;
}

static bool is_in_1_2_5_series(uint64_t rate)
{
	while (rate % 10 == 0)
		rate /= 10;
	return rate == 1 || rate == 2 || rate == 5;
}

GVariant *samplerate_list(uint64_t present)
{
	g_autoptr(GArray) rates = all_rates();
	GVariantBuilder listed;

	g_variant_builder_init(&listed, G_VARIANT_TYPE("at"));
	for (guint i = 0; i < rates->len; i++) {
		uint64_t rate = g_array_index(rates, uint64_t, i);

		if (rate == present || is_in_1_2_5_series(rate))
			g_variant_builder_add(&listed, "t", rate);
	}
	return g_variant_new_parsed("{'samplerates': %v}", g_variant_builder_end(&listed));
}
