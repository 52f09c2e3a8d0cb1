/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each protocol on noise: the same events in any split of the runs, whichever kinds are wanted. */
#include "event-log.h"

enum { ROUNDS = 200, BURSTS = 12 };

static void test_noise(const void *logger)
{
	size_t events = 0;

	for (guint32 seed = 0; seed < ROUNDS; seed++) {
		g_autoptr(GRand) random = g_rand_new_with_seed(seed);
		g_auto(Wave) wave = wave_new(g_rand_int(random) & LOGGED_LINES);

		/* Some lines rest during a burst, so that whole words come about. */
		for (int burst = 0; burst < BURSTS; burst++)
			wave_add_noise(
				&wave, random, (g_rand_int(random) & LOGGED_LINES) | burst % 2,
				(int)random_below(random, 150), 2 << random_below(random, 4));
		events += event_log_check(logger, &wave, seed);
	}
	g_assert_cmpuint(events, >, (size_t)10 * ROUNDS);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (const EventLogger *logger = event_loggers; logger->id; logger++) {
		g_autofree char *path = g_strconcat("/protocol-noise/", logger->id, NULL);

		g_test_add_data_func(path, logger, test_noise);
	}
	return g_test_run();
}
