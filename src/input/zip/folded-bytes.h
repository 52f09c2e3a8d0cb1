/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Samples as bytes, from which the long repeats of one sample have been taken out. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/*
 * The first sample that starts at or after byte `at` stands for `count` more of its kind. Two
 * samples' worth of the repeat is kept, so this holds wherever in the bytes the samples start.
 */
typedef struct {
	size_t at;
	uint64_t count;
} Fold;

typedef struct {
	size_t unit; /* the bytes of a sample */
	uint8_t *bytes;
	size_t size, capacity;
	GArray *folds;
	uint64_t unfolded_size;
	bool is_shared; /* so its bytes must not be changed */
} FoldedBytes;

FoldedBytes *folded_bytes_new(size_t unit);
FoldedBytes *folded_bytes_ref(FoldedBytes *folded);
void folded_bytes_unref(void *folded);

/* A copy that is marked as shared, and has no spare room. */
FoldedBytes *folded_bytes_share(const FoldedBytes *folded);

/* Keeps its memory. */
void folded_bytes_empty(FoldedBytes *folded);

/* Where up to `size` further bytes may be written. Then add those that were. */
uint8_t *folded_bytes_room(FoldedBytes *folded, size_t size);
void folded_bytes_add(FoldedBytes *folded, size_t size);

/* Adds `count` more of the sample that the bytes end with twice. */
void folded_bytes_repeat(FoldedBytes *folded, uint64_t count);
