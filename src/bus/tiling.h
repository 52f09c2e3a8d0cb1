/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One tile of memory that is mapped many times in a row. The functions are as in mirror.h. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Tiling Tiling;

Tiling *tiling_new(size_t sample_size, size_t least_tile_bytes);
void tiling_free(Tiling *tiling);

size_t tiling_room(Tiling *tiling, uint64_t wanted);
void *tiling_fill(Tiling *tiling, const void *sample, size_t count);
size_t tiling_tile_bytes(const Tiling *tiling);
