/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/fst/fst-merge.h"

#include <inttypes.h>

#include "base/error.h"
#include "input/fst/fst-ending.h"
#include "input/fst/fst-pauses.h"

/* Each chain waits in the slot of its next change's index, modulo this. */
enum { SLOTS = 4096 };

typedef struct Waiting {
	FstChainReader chain;
	struct Waiting *next;
	/* For the usual signal, whose value is one word that goes to one place. Else `mask` is 0.
	 */
	uint64_t mask;
	uint32_t position;
} Waiting;

typedef struct {
	const FstFile *fst;
	const GArray *handles;
	Dump *dump;
	FstPauses pauses;
	Waiting *chosen;
	size_t chosen_count;
	Waiting *slots[SLOTS];
} Merger;

static void choose_chains(Merger *merger)
{
	merger->chosen = g_new(Waiting, merger->dump->wiring.target_count);
	for (uint32_t number = 1; number <= merger->handles->len; number++) {
		const Code *code = &merger->dump->wiring.codes[number];
		FstHandle handle = g_array_index(merger->handles, FstHandle, number - 1);
		bool is_usual = code->is_plain && code->target_count == 1 &&
		                handle.storage == FST_LETTERS && handle.size <= 64;

		if (code->target_count)
			merger->chosen[merger->chosen_count++] =
				(Waiting){ .chain = { .handle = handle, .code = number },
				           .mask = is_usual ? code->mask : 0,
				           .position = code->position };
	}
}

static void enter_slot(Merger *merger, Waiting *waiting)
{
	Waiting **slot = &merger->slots[waiting->chain.index % SLOTS];

	waiting->next = *slot;
	*slot = waiting;
}

static bool unpack_chains(Merger *merger, FstValues *block, GError **error)
{
	for (Waiting *waiting = merger->chosen; waiting < merger->chosen + merger->chosen_count;
	     waiting++) {
		waiting->chain.index = 0;
		if (!fst_values_unpack_chain(block, waiting->chain.code, &waiting->chain.changes,
		                             error))
			return false;
		if (fst_chain_advance(&waiting->chain))
			enter_slot(merger, waiting);
	}
	return true;
}

/* The frame's size is the one check that the widths among the names are those of the values. */
static bool put_frame(Merger *merger, FstValues *block, GError **error)
{
	g_autofree uint8_t *frame = fst_values_unpack_frame(block, error);
	FstCursor rest = frame ? fst_cursor(frame, block->frame_size) : fst_cursor("", 0);
	Dump *dump = merger->dump;
	bool is_fine = true;

	if (!frame || !timeline_move(&dump->timeline, block->first_time, error))
		return false;
	for (uint32_t code = 1; is_fine && code <= block->frame_handles; code++) {
		FstHandle handle = g_array_index(merger->handles, FstHandle, code - 1);
		const uint8_t *value = fst_take_bytes(&rest, handle.size);

		is_fine = value &&
		          (!dump->wiring.codes[code].target_count ||
		           fst_put_frame_value(value, handle, code, merger->fst, &dump->values));
	}
	return (is_fine && !fst_left(&rest)) ||
	       fail(error, ERROR_DATA, "its first values do not fit the signals' widths");
}

static inline bool put_change(Merger *merger, Waiting *waiting)
{
	FstChainReader *chain = &waiting->chain;
	uint32_t width = chain->handle.size;

	if (G_UNLIKELY(!waiting->mask || chain->lead & 1))
		return fst_chain_put_value(chain, merger->fst, &merger->dump->values);

	uint64_t vector = fst_word_at(chain->changes.at) >> (64 - width);

	fst_take_bytes(&chain->changes, width == 1 ? 0 : (width + 7) / 8);
	state_put_bits(merger->dump->timeline.state, waiting->position, waiting->mask,
	               width == 1 ? chain->lead >> 1 : vector);
	return !chain->changes.has_overrun;
}

static bool put_changes_at(Merger *merger, uint64_t index, GError **error)
{
	Timeline *timeline = &merger->dump->timeline;
	Waiting *next = g_steal_pointer(&merger->slots[index % SLOTS]);

	for (Waiting *waiting; (waiting = next);) {
		bool goes_on = true;

		next = waiting->next;
		while (goes_on && waiting->chain.index == index) {
			timeline->has_values = put_change(merger, waiting);
			if (G_UNLIKELY(!timeline->has_values))
				return fail(error, ERROR_DATA,
				            "a value at tick %" PRIu64 " is damaged",
				            timeline->now);
			goes_on = fst_chain_advance(&waiting->chain);
		}
		if (goes_on)
			enter_slot(merger, waiting);
	}
	return true;
}

static bool check_nothing_waits(const Merger *merger, GError **error)
{
	for (size_t slot = 0; slot < SLOTS; slot++)
		if (merger->slots[slot])
			return fail(error, ERROR_DATA, "a change comes after its last time");
	return true;
}

static bool wants_more(const Merger *merger)
{
	return pipeline_wants_more(merger->dump->pipeline);
}

static bool walk_times(Merger *merger, const FstValues *block, GError **error)
{
	Timeline *timeline = &merger->dump->timeline;
	FstCursor steps = fst_cursor(block->time_steps, block->time_steps_size);
	uint64_t time = 0;

	for (uint64_t index = 0; index < block->time_count; index++) {
		time += fst_take_number(&steps);
		if (steps.has_overrun || time < timeline->now)
			return fail(error, ERROR_DATA, "its times are damaged after tick %" PRIu64,
			            timeline->now);
		/* Times at which nothing changes matter only where gaps are shortened. */
		if (!merger->slots[index % SLOTS] && !timeline->longest_gap &&
		    index + 1 < block->time_count && index % SLOTS)
			continue;
		if (!timeline_move(timeline, time, error))
			return false;
		if (timeline->has_stopped || (!(index % SLOTS) && !wants_more(merger)))
			return true;
		fst_pauses_move(&merger->pauses, time, &merger->dump->values);
		if (!put_changes_at(merger, index, error))
			return false;
	}
	return check_nothing_waits(merger, error);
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

/* A frame lets earlier blocks be passed over. It cannot tell how often an event has fired. */
static guint first_needed_block(const Merger *merger)
{
	const Dump *dump = merger->dump;
	const GArray *blocks = merger->fst->value_blocks;
	uint64_t start = timeline_start(&dump->timeline, 0), time = 0;
	guint first = 0;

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
	g_autofree Merger *merger = g_new0(Merger, 1);

	merger->fst = fst;
	merger->handles = handles;
	merger->dump = dump;
	choose_chains(merger);

	guint first = first_needed_block(merger);
	bool is_fine = fst_pauses_open(&merger->pauses, fst, error);

	for (guint i = first; is_fine && i < fst->value_blocks->len && wants_more(merger); i++)
		is_fine = merge_block(merger, i, i == first, error);
	fst_pauses_clear(&merger->pauses);
	g_free(merger->chosen);
	return is_fine;
}
