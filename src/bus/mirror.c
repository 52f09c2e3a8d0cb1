/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/mirror.h"

#include <glib.h>
#include <stdbool.h>

#include "bus/tiling.h"

/* A small tile is quick to fill for each run. A large one needs fewer mappings for a huge run. */
enum { SMALL_TILE_BYTES = 32 << 10, LARGE_TILE_BYTES = 2 << 20, HUGE_RUN_BYTES = 128 << 20 };

struct Mirror {
	size_t sample_size;
	Tiling *small, *large, *current;
	bool is_within_run;
};

Mirror *mirror_new(size_t sample_size)
{
	Tiling *small = tiling_new(sample_size, SMALL_TILE_BYTES);

	return g_memdup2(&(Mirror){ .sample_size = sample_size, .small = small, .current = small },
	                 sizeof(Mirror));
}

void mirror_free(Mirror *mirror)
{
	if (!mirror)
		return;
	tiling_free(mirror->small);
	tiling_free(mirror->large);
	g_free(mirror);
}

size_t mirror_room(Mirror *mirror, uint64_t wanted)
{
	if (wanted >= HUGE_RUN_BYTES / mirror->sample_size) {
		if (!mirror->large)
			mirror->large = tiling_new(mirror->sample_size, LARGE_TILE_BYTES);
		mirror->current = mirror->large;
	} else if (!mirror->is_within_run) {
		mirror->current = mirror->small;
	}

	size_t room = tiling_room(mirror->current, wanted);

	mirror->is_within_run = room < wanted;
	return room;
}

void *mirror_fill(Mirror *mirror, const void *sample, size_t count)
{
	return tiling_fill(mirror->current, sample, count);
}

size_t mirror_tile_bytes(const Mirror *mirror)
{
	return tiling_tile_bytes(mirror->current);
}
