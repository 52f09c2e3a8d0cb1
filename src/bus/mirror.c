/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "bus/mirror.h"

#include <glib.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/words.h"

enum {
	/* Linux allows 65530 mappings, and two mirrors of these sizes take half of them. */
	MIN_TILE_BYTES = 32 << 10,
	MAX_MIRROR_BYTES = 512 << 20,
	MAX_TILE_BYTES = 16 << 20,
	PACKETS_WORTH_A_MAPPING = 4,
	CACHE_LINE_BYTES = 64,
};

struct Mirror {
	size_t sample_size, tile_bytes;
	uint8_t *memory;
	size_t tiles, max_tiles; /* max_tiles is 0 if the memory is one tile from the heap */
	unsigned short_packets;  /* since it last grew */
	uint8_t *sample;         /* what the first `filled` bytes repeat */
	size_t filled;
};

static bool map_first_tile(Mirror *mirror)
{
	uint8_t *memory = mmap(NULL, MAX_MIRROR_BYTES, PROT_NONE,
	                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (memory == MAP_FAILED)
		return false;
	if (mmap(memory, mirror->tile_bytes, PROT_READ | PROT_WRITE,
	         MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED) {
		munmap(memory, MAX_MIRROR_BYTES);
		return false;
	}
	mirror->memory = memory;
	mirror->max_tiles = MAX_MIRROR_BYTES / mirror->tile_bytes;
	return true;
}

Mirror *mirror_new(size_t sample_size)
{
	g_assert(sample_size > 0);

	Mirror *mirror = g_new(Mirror, 1);
	size_t page = (size_t)sysconf(_SC_PAGESIZE);
	/* A tile that repeats has to hold whole samples and whole pages. */
	size_t unit = sample_size / common_divisor(sample_size, page) * page;

	*mirror = (Mirror){ .sample_size = sample_size,
		            .tile_bytes = (MIN_TILE_BYTES + unit - 1) / unit * unit,
		            .tiles = 1,
		            .sample = g_malloc0(sample_size) };
	if (mirror->tile_bytes <= MAX_TILE_BYTES && map_first_tile(mirror))
		return mirror;
	mirror->tile_bytes = MAX_TILE_BYTES / sample_size * sample_size;
	mirror->memory = g_malloc(mirror->tile_bytes);
	return mirror;
}

void mirror_free(Mirror *mirror)
{
	if (!mirror)
		return;
	if (mirror->max_tiles)
		munmap(mirror->memory, MAX_MIRROR_BYTES);
	else
		g_free(mirror->memory);
	g_free(mirror->sample);
	g_free(mirror);
}

/* With an old size of 0, mremap() maps shared pages a second time. */
static void add_tile(Mirror *mirror)
{
	if (mremap(mirror->memory, 0, mirror->tile_bytes, MREMAP_MAYMOVE | MREMAP_FIXED,
	           mirror->memory + mirror->tiles * mirror->tile_bytes) == MAP_FAILED)
		mirror->max_tiles = mirror->tiles;
	else
		mirror->tiles++;
	mirror->short_packets = 0;
}

size_t mirror_room(Mirror *mirror, uint64_t wanted)
{
	size_t tile_samples = mirror->tile_bytes / mirror->sample_size;

	if (wanted > mirror->tiles * tile_samples && mirror->tiles < mirror->max_tiles &&
	    ++mirror->short_packets >= PACKETS_WORTH_A_MAPPING)
		add_tile(mirror);
	return MIN(wanted, mirror->tiles * tile_samples);
}

/* Of a wide sample few bytes change at a time, and only those are written. */
static bool patch_tile(Mirror *mirror, const uint8_t *sample, size_t needed)
{
	size_t size = mirror->sample_size, changed = 0;

	for (size_t i = 0; i < size; i++)
		changed += sample[i] != mirror->sample[i];
	if (changed * CACHE_LINE_BYTES > size)
		return false;
	if (changed)
		mirror->filled = MIN(mirror->filled, needed);
	for (size_t i = 0; changed && i < size; i++)
		for (size_t at = i; sample[i] != mirror->sample[i] && at < mirror->filled;
		     at += size)
			mirror->memory[at] = sample[i];
	return true;
}

void *mirror_fill(Mirror *mirror, const void *sample, size_t count)
{
	size_t size = mirror->sample_size, needed = MIN(count * size, mirror->tile_bytes);
	uint8_t *tile = mirror->memory;

	if (!mirror->filled || memcmp(tile, mirror->sample, size) != 0 ||
	    !patch_tile(mirror, sample, needed)) {
		memcpy(tile, sample, size);
		mirror->filled = size;
	}
	memcpy(mirror->sample, sample, size);
	if (mirror->filled < needed) {
		repeat_bytes(tile, mirror->filled, needed);
		mirror->filled = needed;
	}
	return tile;
}

size_t mirror_tile_bytes(const Mirror *mirror)
{
	return mirror->tile_bytes;
}
