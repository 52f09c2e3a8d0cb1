/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Memory for packets in which all samples are equal. One small tile is mapped many times in a row,
 * so filling the tile fills them all, and pages that nobody reads cost nothing.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Mirror Mirror;

Mirror *mirror_new(size_t sample_size);
void mirror_free(Mirror *mirror);

/* How many of the wanted samples it has room for. The room grows while more is wanted. */
size_t mirror_room(Mirror *mirror, uint64_t wanted);

/* Gives `count` copies of the sample. The receiver may change them, if it changes all alike. */
void *mirror_fill(Mirror *mirror, const void *sample, size_t count);

/* Of the packet that the latest mirror_room() was about. */
size_t mirror_tile_bytes(const Mirror *mirror);
