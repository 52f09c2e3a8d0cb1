/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * An FST stores changes signal by signal, and runs go time by time. A tile turns the one into the
 * other: it has a row for each of some successive times, with the bits of the state that flip then.
 */
#pragma once

#include "input/fst/fst-change.h"

typedef struct {
	uint64_t first_index; /* in the block's table of times */
	size_t rows, most_rows;
	size_t row_words; /* a state's, and a spare one */
	uint64_t *flips;
	uint64_t *times;
	bool *has_change;
	bool *lists_all; /* the dump is switched on, and each signal's first change only lists it */
} FstTile;

void fst_tile_init(FstTile *tile, const SampleShape *shape);
void fst_tile_clear(FstTile *tile);

/*
 * Enters a chain's changes that fall in the tile; `values->state` has each signal's latest value.
 * At a damaged change, it cuts the tile off before that row and returns false.
 */
bool fst_tile_add_chain(FstTile *tile, FstChainReader *chain, const FstFile *fst, Values *values);

/* Applies a row to a state, and empties it. */
void fst_tile_take_row(FstTile *tile, size_t row, uint64_t *state);
