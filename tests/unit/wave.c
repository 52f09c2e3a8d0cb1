/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "wave.h"

#define UNUSED_LINE (UINT64_C(1) << 63)

unsigned random_below(GRand *random, unsigned end)
{
	return (unsigned)g_rand_int_range(random, 0, (gint32)end);
}

Wave wave_new(uint64_t levels)
{
	return (Wave){ .runs = g_array_new(FALSE, FALSE, sizeof(NarrowRun)), .levels = levels };
}

void wave_clear(Wave *wave)
{
	g_array_unref(wave->runs);
}

void wave_set(Wave *wave, uint64_t lines, bool level)
{
	wave->levels = level ? wave->levels | lines : wave->levels & ~lines;
}

void wave_wait(Wave *wave, double samples)
{
	wave->now += samples;

	NarrowRun run = { (uint64_t)wave->now - wave->length, wave->levels };
	NarrowRun *last =
		wave->runs->len ? &g_array_index(wave->runs, NarrowRun, wave->runs->len - 1) : NULL;

	wave->length += run.length;
	if (last && last->levels == run.levels)
		last->length += run.length;
	else if (run.length)
		g_array_append_val(wave->runs, run);
}

void wave_hold(Wave *wave, uint64_t lines, bool level, double samples)
{
	wave_set(wave, lines, level);
	wave_wait(wave, samples);
}

void wave_cut(Wave *wave, uint64_t length)
{
	while (wave->length > length) {
		NarrowRun *last = &g_array_index(wave->runs, NarrowRun, wave->runs->len - 1);
		uint64_t excess = MIN(last->length, wave->length - length);

		wave->length -= excess;
		last->length -= excess;
		g_array_set_size(wave->runs, wave->runs->len - !last->length);
	}
	wave->now = (double)length;
}

void wave_add_noise(Wave *wave, GRand *random, uint64_t lines, int changes, double longest)
{
	for (int i = 0; i < changes; i++)
		wave_hold(wave, lines & g_rand_int(random), g_rand_boolean(random),
		          g_rand_double(random) * longest);
}

static void add_pieces(GArray *pieces, NarrowRun run, GRand *random, unsigned calm)
{
	while (run.length) {
		NarrowRun piece = { run.length, run.levels | (pieces->len % 3 ? 0 : UNUSED_LINE) };

		if (!random_below(random, calm))
			piece.length = (uint64_t)(g_rand_double(random) * (double)run.length);
		if (!piece.length)
			piece.levels = g_rand_int(random);
		run.length -= piece.length;
		g_array_append_val(pieces, piece);
	}
}

void wave_feed(const Wave *wave, GRand *random, RunFeeder *feed, void *machine)
{
	if (!random) {
		feed(machine, (const NarrowRun *)wave->runs->data, wave->runs->len);
		return;
	}

	g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(NarrowRun));
	unsigned calm = 2U << random_below(random, 6), most = 2U << random_below(random, 7);

	for (guint i = 0; i < wave->runs->len; i++)
		add_pieces(pieces, g_array_index(wave->runs, NarrowRun, i), random, calm);
	/* Each call has its own memory, so that a sanitizer sees any read outside it. */
	for (guint done = 0, count; done < pieces->len; done += count) {
		count = 1 + random_below(random, MIN(most - 1, pieces->len - done));

		g_autofree NarrowRun *runs = g_memdup2(&g_array_index(pieces, NarrowRun, done),
		                                       count * sizeof(NarrowRun));

		feed(machine, runs, count);
	}
}
