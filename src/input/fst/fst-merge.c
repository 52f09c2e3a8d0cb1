/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/fst/fst-merge.h"

#include <inttypes.h>

#include "base/error.h"
#include "input/fst/fst-ending.h"
#include "input/fst/fst-marks.h"
#include "input/fst/fst-pauses.h"
#include "input/fst/fst-tile.h"

typedef struct {
	const FstFile *fst;
	const GArray *handles;
	Dump *dump;
	FstPauses pauses;
	FstMarks marks;
	FstTile tile;
	FstChainReader *chains; /* of the chosen signals */
	uint32_t *next_indexes; /* a copy of each one's index, which is quick to look through */
	size_t chain_count;
} Merger;

static void choose_chains(Merger *merger)
{
	const Wiring *wiring = &merger->dump->wiring;

	merger->chains = g_new(FstChainReader, wiring->target_count);
	merger->next_indexes = g_new(uint32_t, wiring->target_count);
	for (uint32_t code = 1; code <= merger->handles->len; code++)
		if (wiring->codes[code].target_count)
			merger->chains[merger->chain_count++] =
				(FstChainReader){ .handle = g_array_index(merger->handles,
				                                          FstHandle, code - 1),
				                  .code = code };
}

static bool unpack_chains(Merger *merger, FstValues *block, GError **error)
{
	g_autofree uint32_t *codes = g_new(uint32_t, merger->chain_count);

	for (size_t i = 0; i < merger->chain_count; i++)
		codes[i] = merger->chains[i].code;
	fst_values_unpack_ahead(block, codes, merger->chain_count);
	for (size_t i = 0; i < merger->chain_count; i++) {
		FstChainReader *chain = &merger->chains[i];

		if (!fst_values_unpack_chain(block, chain->code, &chain->changes, error))
			return false;
		chain->index = 0;
		fst_chain_advance(chain);
		merger->next_indexes[i] = (uint32_t)chain->index;
	}
	return fst_marks_enter_block(&merger->marks, block, error);
}

/*
 * Only the frame's size shows whether the widths that were declared with the names match the
 * values.
 */
static bool put_frame(Merger *merger, FstValues *block, GError **error)
{
	g_autofree uint8_t *frame = fst_values_unpack_frame(block, error);
	FstCursor rest = frame ? fst_cursor(frame, block->frame_size) : fst_cursor("", 0);
	Dump *dump = merger->dump;
	bool is_fine = true;

	if (!frame || !timeline_move(&dump->timeline, block->first_time, error))
		return false;
	dump->values.now = block->first_time;
	for (uint32_t code = 1; is_fine && code <= block->frame_handles; code++) {
		FstHandle handle = g_array_index(merger->handles, FstHandle, code - 1);
		const uint8_t *value = fst_take_bytes(&rest, handle.size);

		is_fine = value &&
		          (!dump->wiring.codes[code].target_count ||
		           fst_put_frame_value(value, handle, code, merger->fst, &dump->values));
	}
	memcpy(dump->timeline.state, dump->values.state, merger->tile.row_words * sizeof(uint64_t));
	return (is_fine && !fst_left(&rest)) ||
	       fail(error, ERROR_DATA, "its first values do not fit the signals' widths");
}

/* Gives the tile the next times, up to the first that is not before stop=. */
static bool lay_out_tile(Merger *merger, FstCursor *steps, uint64_t times_left, uint64_t *time)
{
	FstTile *tile = &merger->tile;
	const Timeline *timeline = &merger->dump->timeline;

	for (tile->rows = 0; tile->rows < MIN(tile->most_rows, times_left); tile->rows++) {
		uint64_t before = MAX(*time, timeline->now);

		*time += fst_take_number(steps);
		if (steps->has_overrun || *time < before)
			return false;
		if (timeline_stops_at(timeline, *time))
			break;
		tile->times[tile->rows] = *time;
		tile->lists_all[tile->rows] = fst_pauses_move(&merger->pauses, *time);
	}
	return true;
}

static bool fill_tile(Merger *merger)
{
	FstTile *tile = &merger->tile;
	bool is_fine = true;

	for (size_t i = 0; i < merger->chain_count; i++) {
		if (merger->next_indexes[i] >= tile->first_index + tile->rows)
			continue;
		is_fine &= fst_tile_add_chain(tile, &merger->chains[i], merger->fst,
		                              &merger->dump->values);
		merger->next_indexes[i] = (uint32_t)merger->chains[i].index;
	}
	return is_fine;
}

static bool empty_tile(FstTile *tile, FstMarks *marks, Timeline *timeline, GError **error)
{
	for (size_t row = 0; row < tile->rows; row++) {
		bool has_marks = fst_marks_are_in_row(marks, tile, row);

		/* Times at which nothing changes matter only where gaps are shortened. */
		if (!tile->has_change[row] && !has_marks && !timeline->longest_gap &&
		    row + 1 < tile->rows)
			continue;
		if (!timeline_move(timeline, tile->times[row], error) ||
		    (has_marks && !fst_marks_take_row(marks, tile, row, error)))
			return false;
		timeline->has_values |= tile->has_change[row];
		fst_tile_take_row(tile, row, timeline->state);
	}
	return true;
}

static bool wants_more(const Merger *merger)
{
	return pipeline_wants_more(merger->dump->pipeline);
}

static bool fail_block(const Merger *merger, const char *part, GError **error)
{
	return fail(error, ERROR_DATA, "its %s are damaged after tick %" PRIu64, part,
	            merger->dump->timeline.now);
}

static bool walk_times(Merger *merger, const FstValues *block, GError **error)
{
	Timeline *timeline = &merger->dump->timeline;
	FstTile *tile = &merger->tile;
	FstCursor steps = fst_cursor(block->time_steps, block->time_steps_size);
	uint64_t time = 0;

	for (tile->first_index = 0; tile->first_index < block->time_count;
	     tile->first_index += tile->rows) {
		bool has_good_times =
			lay_out_tile(merger, &steps, block->time_count - tile->first_index, &time);
		bool has_good_values = fill_tile(merger);

		if (!empty_tile(tile, &merger->marks, timeline, error))
			return false;
		if (!has_good_times || !has_good_values)
			return fail_block(merger, has_good_values ? "times" : "values", error);
		if (timeline_stops_at(timeline, time))
			return timeline_move(timeline, time, error);
		if (!wants_more(merger))
			return true;
	}
	for (size_t i = 0; i < merger->chain_count; i++)
		if (merger->next_indexes[i] != FST_NO_INDEX)
			return fail(error, ERROR_DATA,
			            "it is damaged: a change comes after its last time");
	return true;
}

static bool merge_block(Merger *merger, guint number, bool is_first, GError **error)
{
	const FstBlock *place = &g_array_index(merger->fst->value_blocks, FstBlock, number);
	Timeline *timeline = &merger->dump->timeline;
	g_auto(FstValues) block = { 0 };

	if (!fst_values_open(&block, merger->fst, place, merger->handles->len, error) ||
	    !unpack_chains(merger, &block, error) ||
	    (is_first && !put_frame(merger, &block, error)) || !walk_times(merger, &block, error))
		return fst_blame_block(merger->fst, place, error);
	if (number + 1 == merger->fst->value_blocks->len && wants_more(merger) &&
	    !timeline->has_values)
		timeline->has_values =
			fst_ends_with_change(&block, merger->handles, &merger->dump->wiring);
	return true;
}

/*
 * Each block starts with a frame of all values, so blocks before skip= can be passed over. That
 * does not hold for events, as a frame cannot tell how often one has fired, nor for the
 * frames of a repeated capture, as the one that skip= cuts may begin in any earlier block.
 */
static guint first_needed_block(const Merger *merger)
{
	const Dump *dump = merger->dump;
	const GArray *blocks = merger->fst->value_blocks;
	uint64_t start = timeline_start(&dump->timeline, 0), time = 0;
	guint first = 0;

	if (dump->hierarchy.frame_code)
		return 0;
	for (size_t i = 0; i < dump->wiring.target_count; i++)
		if (dump->wiring.targets[i].kind != TARGET_BITS)
			return 0;
	while (first + 1 < blocks->len &&
	       fst_values_first_time(merger->fst, &g_array_index(blocks, FstBlock, first + 1),
	                             &time, NULL) &&
	       time < start)
		first++;
	return first;
}

bool fst_merge_blocks(const FstFile *fst, const GArray *handles, Dump *dump, GError **error)
{
	Merger merger = { .fst = fst, .handles = handles, .dump = dump };
	guint first = first_needed_block(&merger);
	bool is_fine = fst_pauses_open(&merger.pauses, fst, error);

	choose_chains(&merger);
	fst_marks_init(&merger.marks, fst, handles, dump);
	fst_tile_init(&merger.tile, pipeline_shape(dump->pipeline));

	/* Each chain runs a tile ahead of the timeline, so values go into a state of their own. */
	g_autofree uint64_t *state_ahead = g_new0(uint64_t, merger.tile.row_words);

	dump->values.state = state_ahead;
	for (guint i = first; is_fine && i < fst->value_blocks->len && wants_more(&merger); i++)
		is_fine = merge_block(&merger, i, i == first, error);
	dump->values.state = dump->timeline.state;
	fst_pauses_clear(&merger.pauses);
	fst_tile_clear(&merger.tile);
	g_free(merger.chains);
	g_free(merger.next_indexes);
	return is_fine;
}
