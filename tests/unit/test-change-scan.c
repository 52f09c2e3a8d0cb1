/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The scanner and the edge reader, against a loop over the samples. */
#include <glib.h>

#include "runs/edge-reader.h"

enum { ROUNDS = 4000, MOST_SAMPLES = 300 };

typedef struct {
	size_t size, count;
	uint8_t *samples;
	ChannelPick pick;
} Scene;

static size_t below(GRand *random, size_t end)
{
	size_t number = (size_t)g_rand_int_range(random, 0, (gint32)end);

	g_assert(number < end);
	return number;
}

static Scene random_scene(GRand *random)
{
	Scene scene = { .size = 1 + below(random, below(random, 2) ? 4 : 80),
		        .count = 1 + below(random, MOST_SAMPLES) };
	size_t calm = 1 + below(random, 60);

	scene.samples = g_malloc0(scene.size * scene.count);
	for (size_t i = below(random, 5); i < 5; i++)
		channel_pick_add(&scene.pick, below(random, 8 * scene.size));
	for (size_t i = 1; i < scene.count; i++) {
		uint8_t *sample = scene.samples + i * scene.size;
		size_t picked = scene.pick.channels[below(random, scene.pick.count)];

		memcpy(sample, sample - scene.size, scene.size);
		if (!below(random, calm))
			sample[below(random, scene.size)] = (uint8_t)g_rand_int(random);
		if (!below(random, calm))
			sample[picked / 8] ^= (uint8_t)(1 << picked % 8);
	}
	return scene;
}

static uint64_t levels_at(const Scene *scene, size_t sample)
{
	uint64_t levels = 0;

	for (size_t i = 0; i < scene->pick.count; i++) {
		size_t channel = scene->pick.channels[i];

		if (scene->samples[sample * scene->size + channel / 8] >> channel % 8 & 1)
			levels |= channel_pick_mask(&scene->pick, channel);
	}
	return levels;
}

static void test_scanner(const void *is_portable)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	ChangeScan scan = { 0 };

	for (int round = 0; round < ROUNDS; round++) {
		Scene scene = random_scene(random);
		size_t first = 1 + below(random, scene.count), room = 1 + below(random, 40);
		size_t wanted[MOST_SAMPLES], got[MOST_SAMPLES], count = 0;

		change_scan_reset(&scan, scene.size);
		if (is_portable)
			scan.find = change_find_portable;
		for (size_t i = 0; i < scene.pick.count; i++)
			change_scan_choose(&scan, scene.pick.channels[i]);
		for (size_t i = first; i < scene.count && count < room; i++)
			if (levels_at(&scene, i) != levels_at(&scene, i - 1))
				wanted[count++] = i;

		size_t found = scan.find(&scan, scene.samples, first, scene.count, got, room);

		g_assert_cmpmem(got, found * sizeof(*got), wanted, count * sizeof(*wanted));
		g_free(scene.samples);
	}
	change_scan_clear(&scan);
}

static void assert_runs_give_samples(EdgeReader *reader, const Scene *scene, size_t room)
{
	NarrowRun runs[MOST_SAMPLES];
	size_t at = 0;

	for (size_t count; (count = edge_reader_read(reader, runs, room));) {
		g_assert_cmpuint(count, <=, room);
		for (NarrowRun *run = runs; run < runs + count; run++) {
			g_assert_true(run->length &&
			              (!at || run->levels != levels_at(scene, at - 1)));
			for (size_t end = at + run->length; at < end; at++)
				g_assert_cmpuint(run->levels, ==, levels_at(scene, at));
		}
	}
	g_assert_cmpuint(at, ==, scene->count);
}

static void test_edge_reader(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(2);

	for (int round = 0; round < ROUNDS; round++) {
		Scene scene = random_scene(random);
		g_auto(EdgeReader) reader = { .pick = scene.pick };
		uint32_t ends[MOST_SAMPLES];
		Samples samples = { scene.samples, scene.size, scene.count, ends, 0 };

		for (size_t i = 1; round % 2 && i <= scene.count; i++)
			if (i == scene.count ||
			    memcmp(scene.samples + i * scene.size,
			           scene.samples + (i - 1) * scene.size, scene.size) != 0)
				ends[samples.run_count++] = (uint32_t)i;
		edge_reader_enter(&reader, &samples);
		if (round % 3)
			reader.scan.find_runs = change_find_runs_portable;
		assert_runs_give_samples(&reader, &scene, 1 + below(random, round % 5 ? 200 : 20));
		g_free(scene.samples);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_data_func("/change-scan/portable", "", test_scanner);
	g_test_add_data_func("/change-scan/fastest", NULL, test_scanner);
	g_test_add_func("/change-scan/edge-reader", test_edge_reader);
	return g_test_run();
}
