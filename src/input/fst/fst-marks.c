/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/fst/fst-marks.h"

#include <inttypes.h>

#include "base/error.h"

void fst_marks_init(FstMarks *marks, const FstFile *fst, const GArray *handles, Dump *dump)
{
	uint32_t code = dump->hierarchy.frame_code;

	*marks = (FstMarks){ fst, dump, { .index = FST_NO_INDEX, .code = code } };
	if (code)
		marks->frames.handle = g_array_index(handles, FstHandle, code - 1);
}

bool fst_marks_enter_block(FstMarks *marks, FstValues *block, GError **error)
{
	FstChainReader *frames = &marks->frames;

	if (!frames->code)
		return true;
	if (!fst_values_unpack_chain(block, frames->code, &frames->changes, error))
		return false;
	frames->index = 0;
	fst_chain_advance(frames);
	return true;
}

static bool take_frame(FstMarks *marks, GError **error)
{
	Timeline *timeline = &marks->dump->timeline;
	double true_start = fst_chain_take_real(&marks->frames, marks->fst);

	if (!(true_start >= 0 && true_start < 0x1p63))
		return fail(error, ERROR_DATA, "the frame at tick %" PRIu64 " has no valid start",
		            timeline->now);
	fst_chain_advance(&marks->frames);
	return timeline_begin_frame(timeline, (uint64_t)true_start, error);
}

/* The order within one time is lost, so a trigger mark goes to the frame that begins there. */
bool fst_marks_take_row(FstMarks *marks, const FstTile *tile, size_t row, GError **error)
{
	while (fst_marks_have_frame(marks, tile, row))
		if (!take_frame(marks, error))
			return false;
	return !fst_marks_have_trigger(marks, tile, row) ||
	       timeline_mark_trigger(&marks->dump->timeline, error);
}
