/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The rules of the automatic time base. */
#include <math.h>

#include "import-case.h"
#include "input/timebase/rate-choice.h"

#define NANOSECONDS ((Ratio){ 1000000000, 1 })
#define MIB(count) ((uint64_t)(count) << 20)

typedef struct {
	double clock;    /* the changes are on its edges, rounded to whole ns */
	int longest_gap; /* in its periods */
	uint64_t offset; /* ticks before its first edge */
	ClientLimits limits;
	TickMeaning meaning;
} Scene;

/* Returns the chosen rate, or 0 with the error in `said`. Checks that every change is in place. */
static double choose(const Scene *scene, GString *said, double *worst_ticks)
{
	enum { CHANGES = 500 };
	g_autoptr(GRand) random = g_rand_new_with_seed(7);
	g_autoptr(GError) error = NULL;
	ChangeLog *log = change_log_new(&(SampleShape){ .logic_channels = 1 });
	TimeFacts facts = { .ticks_per_second = NANOSECONDS,
		            .meaning = scene->meaning,
		            .resolution = 1,
		            .remedies = "other options" };
	uint64_t times[CHANGES], edge = 0;
	Sampling sampling;

	for (uint64_t i = 0; i < CHANGES; i++) {
		edge += (uint64_t)g_rand_int_range(random, MAX(1, scene->longest_gap / 4),
		                                   scene->longest_gap);
		times[i] = scene->offset + (uint64_t)llround((double)edge * 1e9 / scene->clock);
		change_log_add(log, &(uint64_t){ i % 2 }, times[i] - (i ? times[i - 1] : 0));
	}
	collect_log(said);

	bool is_chosen = rate_choose(&facts, log, 1, &scene->limits, &sampling, &error);

	collect_log(NULL);
	change_log_free(log);
	if (!is_chosen) {
		g_string_append(said, error->message);
		return 0;
	}
	*worst_ticks = 0;
	for (size_t i = 0; i + 1 < CHANGES; i++) {
		double placed = (double)sampling_place_change(&sampling, times[i]) /
		                sampling_per_tick(&sampling);

		*worst_ticks =
			fmax(*worst_ticks, fabs(placed - (double)(times[i] - sampling.anchor)));
	}
	return round(sampling_per_tick(&sampling) * 1e9);
}

static void expect(Scene scene, double rate, double most_ticks_off, const char *words)
{
	g_autoptr(GString) said = g_string_new(NULL);
	double worst_ticks = 0;

	if (!scene.limits.sample_bytes)
		scene.limits = STREAMING_LIMITS;
	g_assert_cmpfloat(choose(&scene, said, &worst_ticks), ==, rate);
	g_assert_cmpfloat(worst_ticks, <=, most_ticks_off + 1e-3);
	if (words)
		assert_contains(said->str, words);
	else
		g_assert_cmpstr(said->str, ==, "");
}

static void test_small_file_keeps_its_rate(void)
{
	expect((Scene){ .clock = 1e6, .longest_gap = 100 }, 1e9, 0, NULL);
}

static void test_common_divisor(void)
{
	expect((Scene){ .clock = 1e6, .longest_gap = 5000 }, 1e7, 0, "grid of 1 us");
	expect((Scene){ .clock = 1e6, .longest_gap = 500000 }, 1e6, 0, "grid of 1 us");
	expect((Scene){ .clock = 1e6, .longest_gap = 5000, .offset = 1 }, 1e7, 0,
	       "the start is rounded");
}

static void test_rounded_clocks(void)
{
	static const double clocks[] = {
		16e6, 80e6, 24e6, 12e6, 13.56e6, 14745600, 32768, 25.175e6
	};

	for (size_t i = 0; i < G_N_ELEMENTS(clocks); i++)
		expect((Scene){ .clock = clocks[i], .longest_gap = 400000, .offset = 7 }, clocks[i],
		       1, "fit a clock");
}

static void test_no_grid_streams_exactly(void)
{
	expect((Scene){ .clock = 1e9, .longest_gap = 10000000 }, 1e9, 0, NULL);
}

static void test_pulseview_takes_the_finest_rate_that_fits(void)
{
	g_autoptr(GString) said = g_string_new(NULL);
	Scene scene = { .clock = 1e9, .longest_gap = 10000000, .limits = { 64, MIB(300), true } };
	double worst_ticks = 0, rate = choose(&scene, said, &worst_ticks);

	g_assert_cmpfloat(rate, >, 9e7);
	g_assert_cmpfloat(rate, <, 1.1e8);
	g_assert_cmpfloat(worst_ticks, <=, 0.5e9 / rate);
	assert_contains(said->str, "may be off by up to");

	/* With this little memory, changes would merge. */
	scene.limits.sample_bytes = 600;
	expect(scene, 0, 0, "Use downsample=");
}

static void test_csv_starts_at_the_grid(void)
{
	expect((Scene){ .clock = 1e6,
	                .longest_gap = 100,
	                .offset = 137,
	                .meaning = TICKS_ARE_DIGITS },
	       1e7, 0, "samplerate=");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/rate/small-file-keeps-its-rate", test_small_file_keeps_its_rate);
	g_test_add_func("/rate/common-divisor", test_common_divisor);
	g_test_add_func("/rate/rounded-clocks", test_rounded_clocks);
	g_test_add_func("/rate/no-grid-streams-exactly", test_no_grid_streams_exactly);
	g_test_add_func("/rate/pulseview-takes-the-finest-rate-that-fits",
	                test_pulseview_takes_the_finest_rate_that_fits);
	g_test_add_func("/rate/csv-starts-at-the-grid", test_csv_starts_at_the_grid);
	return g_test_run();
}
