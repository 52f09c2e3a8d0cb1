/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/tiling.h"

#include <glib.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/words.h"

enum {
	MAX_TILING_BYTES = 512 << 20,
	MAX_TILE_BYTES = 16 << 20,
	PACKETS_WORTH_A_MAPPING = 4,
	CACHE_LINE_BYTES = 64,
};

struct Tiling {
	size_t sample_size, tile_bytes;
	uint8_t *memory;
	size_t tiles, max_tiles; /* max_tiles is 0 if the memory is one tile from the heap */
	unsigned short_packets;  /* since it last grew */
	uint8_t *sample;         /* what the first `filled` bytes repeat */
	size_t filled;
};

static bool map_first_tile(Tiling *tiling)
{
	uint8_t *memory = mmap(NULL, MAX_TILING_BYTES, PROT_NONE,
	                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (memory == MAP_FAILED)
		return false;
	if (mmap(memory, tiling->tile_bytes, PROT_READ | PROT_WRITE,
	         MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED) {
		munmap(memory, MAX_TILING_BYTES);
		return false;
	}
	tiling->memory = memory;
	tiling->max_tiles = MAX_TILING_BYTES / tiling->tile_bytes;
	return true;
}

Tiling *tiling_new(size_t sample_size, size_t least_tile_bytes)
{
	g_assert(sample_size > 0);

	Tiling *tiling = g_new(Tiling, 1);
	size_t page = (size_t)sysconf(_SC_PAGESIZE);
	/* A tile that repeats has to hold whole samples and whole pages. */
	size_t unit = sample_size / common_divisor(sample_size, page) * page;

	*tiling = (Tiling){ .sample_size = sample_size,
		            .tile_bytes = (least_tile_bytes + unit - 1) / unit * unit,
		            .tiles = 1,
		            .sample = g_malloc0(sample_size) };
	if (tiling->tile_bytes <= MAX_TILE_BYTES && map_first_tile(tiling))
		return tiling;
	tiling->tile_bytes = MAX_TILE_BYTES / sample_size * sample_size;
	tiling->memory = g_malloc(tiling->tile_bytes);
	return tiling;
}

void tiling_free(Tiling *tiling)
{
	if (!tiling)
		return;
	if (tiling->max_tiles)
		munmap(tiling->memory, MAX_TILING_BYTES);
	else
		g_free(tiling->memory);
	g_free(tiling->sample);
	g_free(tiling);
}

/* With an old size of 0, mremap() maps shared pages a second time. */
static void add_tile(Tiling *tiling)
{
	if (mremap(tiling->memory, 0, tiling->tile_bytes, MREMAP_MAYMOVE | MREMAP_FIXED,
	           tiling->memory + tiling->tiles * tiling->tile_bytes) == MAP_FAILED)
		tiling->max_tiles = tiling->tiles;
	else
		tiling->tiles++;
	tiling->short_packets = 0;
}

size_t tiling_room(Tiling *tiling, uint64_t wanted)
{
	size_t tile_samples = tiling->tile_bytes / tiling->sample_size;

	if (wanted > tiling->tiles * tile_samples && tiling->tiles < tiling->max_tiles &&
	    ++tiling->short_packets >= PACKETS_WORTH_A_MAPPING)
		add_tile(tiling);
	return MIN(wanted, tiling->tiles * tile_samples);
}

/* Of a wide sample few bytes change at a time, and only those are written. */
static bool patch_tile(Tiling *tiling, const uint8_t *sample, size_t needed)
{
	size_t size = tiling->sample_size, changed = 0;

	for (size_t i = 0; i < size; i++)
		changed += sample[i] != tiling->sample[i];
	if (changed * CACHE_LINE_BYTES > size)
		return false;
	if (changed)
		tiling->filled = MIN(tiling->filled, needed);
	for (size_t i = 0; changed && i < size; i++)
		for (size_t at = i; sample[i] != tiling->sample[i] && at < tiling->filled;
		     at += size)
			tiling->memory[at] = sample[i];
	return true;
}

void *tiling_fill(Tiling *tiling, const void *sample, size_t count)
{
	size_t size = tiling->sample_size, needed = MIN(count * size, tiling->tile_bytes);
	uint8_t *tile = tiling->memory;

	if (!tiling->filled || memcmp(tile, tiling->sample, size) != 0 ||
	    !patch_tile(tiling, sample, needed)) {
		memcpy(tile, sample, size);
		tiling->filled = size;
	}
	memcpy(tiling->sample, sample, size);
	if (tiling->filled < needed) {
		repeat_bytes(tile, tiling->filled, needed);
		tiling->filled = needed;
	}
	return tile;
}

size_t tiling_tile_bytes(const Tiling *tiling)
{
	return tiling->tile_bytes;
}
