/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The frames and trigger marks of an FST that was converted from a VCD of edgewise's. */
#pragma once

#include "input/fst/fst-tile.h"
#include "input/fst/fst-values.h"
#include "input/variables/dump.h"

typedef struct {
	const FstFile *fst;
	Dump *dump;
	FstChainReader frames; /* of the variable that holds their true starts */
} FstMarks;

void fst_marks_init(FstMarks *marks, const FstFile *fst, const GArray *handles, Dump *dump);
bool fst_marks_enter_block(FstMarks *marks, FstValues *block, GError **error);

static inline bool fst_marks_have_frame(const FstMarks *marks, const FstTile *tile, size_t row)
{
	return marks->frames.index == tile->first_index + row;
}

static inline bool fst_marks_have_trigger(const FstMarks *marks, const FstTile *tile, size_t row)
{
	return tile->lists_all[row] && marks->dump->hierarchy.dumpon_is_trigger;
}

static inline bool fst_marks_are_in_row(const FstMarks *marks, const FstTile *tile, size_t row)
{
	return fst_marks_have_frame(marks, tile, row) || fst_marks_have_trigger(marks, tile, row);
}

/* Gives the row's marks to the timeline, which must be at the row's time. */
bool fst_marks_take_row(FstMarks *marks, const FstTile *tile, size_t row, GError **error);
