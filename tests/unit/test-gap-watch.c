/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The judgement of gaps, on a device and a clock that are simulated. */
#include "hardware/scanaplus/gap-watch.h"
#include "import-case.h"

enum { TRANSFER_BYTES = 65280, MS = 1000, SECOND = 1000 * MS, SEEDS = 20 };

/* The samples in a transfer, at 35 MB/s and when idle. */
static const uint64_t densities[] = { 186514, 4145280 };

typedef struct {
	GapWatch watch;
	StreamPlace place;
	uint64_t transfer_samples;
	double us_per_sample, time; /* of the newest sample */
	int jitter_us;
	int64_t now;
	GRand *random;
} Rig;

static Rig rig_new(guint32 seed, double crystal_ppm, int jitter_us)
{
	return (Rig){ .transfer_samples = densities[seed % G_N_ELEMENTS(densities)],
		      .us_per_sample = 0.01 / (1 + crystal_ppm * 1e-6),
		      .time = 42 * MS,
		      .jitter_us = jitter_us,
		      .random = g_rand_new_with_seed(seed) };
}

static void rig_clear(Rig *rig)
{
	g_rand_free(rig->random);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rig, rig_clear)

static void fill_transfer(Rig *rig)
{
	rig->place.bytes += TRANSFER_BYTES;
	rig->place.samples += rig->transfer_samples;
	rig->time += (double)rig->transfer_samples * rig->us_per_sample;
}

/* The reader wakes `delay_us` after the next transfer is full, and finds all that is by then. */
static void wake(Rig *rig, int delay_us)
{
	fill_transfer(rig);
	rig->now = (int64_t)rig->time + delay_us;
	while (rig->time + (double)rig->transfer_samples * rig->us_per_sample < (double)rig->now)
		fill_transfer(rig);
	gap_watch_arrival(&rig->watch, rig->place, rig->now, true);
}

static void run(Rig *rig, int64_t duration)
{
	for (int64_t end = rig->now + duration; rig->now < end;)
		wake(rig, g_rand_int_range(rig->random, 0, rig->jitter_us));
}

static void assert_whole(Rig *rig)
{
	gap_watch_end(&rig->watch, rig->place);
	g_assert_true(gap_watch_check(&rig->watch, NULL));
	g_assert_cmpuint(rig->watch.sound.bytes, ==, rig->place.bytes);
}

static void assert_gap(const Rig *rig, StreamPlace place, const char *cause)
{
	g_autoptr(GError) error = NULL;

	g_assert_false(gap_watch_check(&rig->watch, &error));
	assert_contains(error->message, cause);
	g_assert_cmpuint(rig->watch.sound.bytes, ==, place.bytes);
}

static void test_a_crystal_that_is_off_is_no_loss(void)
{
	for (guint32 seed = 0; seed < 4; seed++) {
		g_auto(Rig) rig = rig_new(seed, seed / 2 ? 300 : -300, 200);

		run(&rig, INT64_C(600) * SECOND);
		assert_whole(&rig);
	}
}

static void test_a_late_reader_is_no_loss(void)
{
	for (guint32 seed = 0; seed < SEEDS; seed++) {
		g_auto(Rig) rig = rig_new(seed, -200, 100);

		for (int i = 0; i < 30; i++) {
			rig.jitter_us = 100 << g_rand_int_range(rig.random, 0, 10);
			run(&rig, 3 * (int64_t)SECOND);
			g_assert_cmpuint(rig.place.samples - rig.watch.sound.samples, <, 300000000);
			wake(&rig, 200 * MS);
		}
		assert_whole(&rig);
	}
}

static void test_a_step_is_seen_however_late_it_comes(void)
{
	static const int steps[] = { 4 * MS, 50 * MS, 5 * SECOND };

	for (guint32 seed = 0; seed < 12; seed++) {
		g_auto(Rig) rig = rig_new(seed, seed / 6 ? 200 : -200, 200);

		run(&rig, seed % 2 ? INT64_C(3600) * SECOND : SECOND);

		StreamPlace before = rig.place;

		rig.time += steps[seed % 3];
		run(&rig, steps[seed % 3] + 2 * SECOND);
		assert_gap(&rig, before, "faster than USB");
	}
}

static void test_nothing_after_a_gap_passes_on_a_busy_computer(void)
{
	for (guint32 seed = 0; seed < 10 * SEEDS; seed++) {
		g_auto(Rig) rig = rig_new(seed, 0, 20 * MS);

		run(&rig, g_rand_int_range(rig.random, SECOND, 3 * SECOND));

		StreamPlace before = rig.place;

		rig.time += 50 * MS;
		run(&rig, 3 * (int64_t)SECOND);
		g_assert_true(gap_watch_has_found_gap(&rig.watch));
		g_assert_cmpuint(rig.watch.sound.bytes, <=, before.bytes);
	}
}

static void test_a_link_that_is_too_slow(void)
{
	g_auto(Rig) from_the_start = rig_new(0, -500000, 200);
	g_auto(Rig) barely = rig_new(0, -10000, 200);

	run(&from_the_start, SECOND);
	assert_gap(&from_the_start, (StreamPlace){ 0 }, "0.000000 s after its start");
	run(&barely, 2 * (int64_t)SECOND);
	g_assert_true(gap_watch_has_found_gap(&barely.watch));
	g_assert_cmpuint(barely.watch.sound.samples, <, 15000000);
}

/* The reader sleeps until 120 transfers are full, and then for `lost_us` more. */
static void run_dry(Rig *rig, int lost_us)
{
	for (int i = 0; i < 120; i++)
		fill_transfer(rig);
	rig->time += lost_us;
	rig->now = (int64_t)rig->time;
	gap_watch_arrival(&rig->watch, rig->place, rig->now, false);
	gap_watch_ran_dry(&rig->watch, rig->place, true);
}

static void test_running_dry(void)
{
	for (guint32 seed = 0; seed < SEEDS; seed++) {
		g_auto(Rig) rig = rig_new(seed, 0, 200);

		run(&rig, seed / 2 % 2 ? SECOND : 0);
		run_dry(&rig, seed % 2 ? 5 * MS : 500);

		StreamPlace before = rig.place;

		run(&rig, seed / 2 % 4 == 1 ? 1 : SECOND);
		gap_watch_end(&rig.watch, rig.place);
		assert_gap(&rig, before, "did not read from it in time");
	}
}

static void test_running_dry_just_in_time_or_at_the_end(void)
{
	g_auto(Rig) in_time = rig_new(0, 0, 200);
	g_auto(Rig) at_the_end = rig_new(0, 0, 200);

	run(&in_time, SECOND);
	run_dry(&in_time, 0);
	run(&in_time, SECOND);
	assert_whole(&in_time);
	run(&at_the_end, SECOND);
	run_dry(&at_the_end, SECOND);
	assert_whole(&at_the_end);
}

static void test_a_failure_soon_after_a_step(void)
{
	g_auto(Rig) rig = rig_new(0, 0, 200);

	run(&rig, SECOND);

	StreamPlace before = rig.place;

	rig.time += 50 * MS;
	run(&rig, 70 * (int64_t)MS);
	gap_watch_end(&rig.watch, rig.place);
	assert_gap(&rig, before, "faster than USB");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/gap-watch/a-crystal-that-is-off-is-no-loss",
	                test_a_crystal_that_is_off_is_no_loss);
	g_test_add_func("/gap-watch/a-late-reader-is-no-loss", test_a_late_reader_is_no_loss);
	g_test_add_func("/gap-watch/a-step-is-seen-however-late-it-comes",
	                test_a_step_is_seen_however_late_it_comes);
	g_test_add_func("/gap-watch/nothing-after-a-gap-passes-on-a-busy-computer",
	                test_nothing_after_a_gap_passes_on_a_busy_computer);
	g_test_add_func("/gap-watch/a-link-that-is-too-slow", test_a_link_that_is_too_slow);
	g_test_add_func("/gap-watch/running-dry", test_running_dry);
	g_test_add_func("/gap-watch/running-dry-just-in-time-or-at-the-end",
	                test_running_dry_just_in_time_or_at_the_end);
	g_test_add_func("/gap-watch/a-failure-soon-after-a-step", test_a_failure_soon_after_a_step);
	return g_test_run();
}
