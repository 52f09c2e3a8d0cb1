/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/fst/fst-tile.h"

/* A tile should stay in the second-level cache, yet be worth a visit to every chain. */
enum { TILE_BYTES = 256 << 10, LEAST_ROWS = 64, MOST_ROWS = 4096 };

void fst_tile_init(FstTile *tile, const SampleShape *shape)
{
	size_t words = shape_state_words(shape) + 1;
	size_t rows = CLAMP(TILE_BYTES / sizeof(uint64_t) / words, LEAST_ROWS, MOST_ROWS);

	*tile = (FstTile){ .most_rows = rows,
		           .row_words = words,
		           .flips = g_new0(uint64_t, rows * words),
		           .times = g_new(uint64_t, rows),
		           .has_change = g_new0(bool, rows),
		           .lists_all = g_new0(bool, rows) };
}

void fst_tile_clear(FstTile *tile)
{
	g_free(tile->flips);
	g_free(tile->times);
	g_free(tile->has_change);
	g_free(tile->lists_all);
}

static inline void flip_bits(uint64_t *row, size_t position, uint64_t bits)
{
	row[position / 64] ^= bits << position % 64;
	row[position / 64 + 1] ^= bits >> 1 >> (63 - position % 64);
}

/*
 * Flips the targets' present bits in the row. Called before and after a change, it leaves just the
 * bits that differ.
 */
static void flip_present_value(uint64_t *row, WideValue state, const Target *target, size_t count)
{
	for (; count; count--, target++) {
		bool is_analog = target->kind == TARGET_REAL || target->kind == TARGET_INTEGER;
		size_t position = is_analog ? (size_t)target->position * 8 : target->position;
		size_t width = is_analog ? sizeof(float) * 8 : target->width;

		for (size_t done = 0; done < width; done += 64)
			flip_bits(row, position + done,
			          wide_value_bits(state, position + done) & low_bits(width - done));
	}
}

static bool add_any_change(FstTile *tile, FstChainReader *chain, const FstFile *fst, Values *values)
{
	const Code *code = &values->wiring->codes[chain->code];
	const Target *targets = values->wiring->targets + code->first_target;
	size_t row = chain->index - tile->first_index;
	uint64_t *flips = tile->flips + row * tile->row_words;
	WideValue state = { values->state, tile->row_words };

	values->now = tile->times[row];
	values->listed_at = 0;
	if (tile->lists_all[row] && chain->listed_at != values->now + 1)
		values->listed_at = chain->listed_at = values->now + 1;
	flip_present_value(flips, state, targets, code->target_count);
	if (!fst_chain_put_value(chain, fst, values))
		return false;
	flip_present_value(flips, state, targets, code->target_count);
	tile->has_change[row] = true;
	fst_chain_advance(chain);
	return true;
}

/*
 * The usual changes: zeros and ones of a signal of one word, with a lead of one or two bytes after
 * them. It stops before any other, and leaves that to the general path. Returns the latest value.
 */
static inline __attribute__((always_inline)) uint64_t
add_usual_changes(const FstTile *tile, FstChainReader *chain, const Target *targets,
                  size_t target_count, bool is_wire, uint64_t value)
{
	const uint8_t *at = chain->changes.at, *end = chain->changes.end;
	size_t rows = tile->rows, row_words = tile->row_words, position = targets->position;
	size_t value_bytes = is_wire ? 0 : (chain->handle.size + 7) / 8;
	unsigned padding = 64 - chain->handle.size;
	uint64_t row = chain->index - tile->first_index, lead = chain->lead, *flips = tile->flips;
	bool *has_change = tile->has_change;

	while (row < rows && !(lead & 1) && at + value_bytes + 2 <= end) {
		uint64_t low = at[value_bytes], high = at[value_bytes + 1], is_long = low >> 7;

		if (G_UNLIKELY(low & high & 0x80))
			break;

		uint64_t changed = value ^ (is_wire ? lead >> 1 & 1 : fst_word_at(at) >> padding);

		value ^= changed;
		has_change[row] = true;
		if (is_wire)
			flips[row * row_words + position / 64] ^= changed << position % 64;
		else
			flip_bits(flips + row * row_words, position, changed);
		for (size_t i = 1; i < target_count; i++)
			flip_bits(flips + row * row_words, targets[i].position, changed);
		at += value_bytes + 1 + is_long;
		lead = (low & 0x7f) | (high << 7 & -is_long);
		row += fst_lead_step(lead, is_wire);
	}
	chain->changes.at = at;
	chain->lead = lead;
	chain->index = row + tile->first_index;
	return value;
}

static void add_usual(const FstTile *tile, FstChainReader *chain, Values *values)
{
	const Code *code = &values->wiring->codes[chain->code];
	const Target *targets = values->wiring->targets + code->first_target;
	size_t count = code->target_count;
	uint64_t value =
		wide_value_bits((WideValue){ values->state, tile->row_words }, code->position) &
		code->mask;

	if (fst_is_wire(chain->handle))
		value = count == 1 ? add_usual_changes(tile, chain, targets, 1, true, value)
		                   : add_usual_changes(tile, chain, targets, count, true, value);
	else
		value = count == 1 ? add_usual_changes(tile, chain, targets, 1, false, value)
		                   : add_usual_changes(tile, chain, targets, count, false, value);
	for (size_t i = 0; i < count; i++)
		state_put_bits(values->state, targets[i].position, code->mask, value);
}

static bool is_usual(const FstChainReader *chain, const Wiring *wiring)
{
	const Code *code = &wiring->codes[chain->code];
	bool is_usual = code->is_plain && chain->handle.storage == FST_LETTERS;

	for (uint32_t i = 0; i < code->target_count; i++)
		is_usual &= wiring->targets[code->first_target + i].width == chain->handle.size;
	return is_usual;
}

bool fst_tile_add_chain(FstTile *tile, FstChainReader *chain, const FstFile *fst, Values *values)
{
	bool has_fast_path = is_usual(chain, values->wiring);

	while (true) {
		if (has_fast_path && values->wiring->codes[chain->code].drain == DRAIN_UNWATCHED)
			add_usual(tile, chain, values);
		if (chain->index - tile->first_index >= tile->rows)
			return true;
		if (!add_any_change(tile, chain, fst, values)) {
			tile->rows = chain->index - tile->first_index;
			return false;
		}
	}
}

void fst_tile_take_row(FstTile *tile, size_t row, uint64_t *restrict state)
{
	size_t words = tile->row_words - 1;
	uint64_t *restrict flips = tile->flips + row * tile->row_words;

#pragma GCC unroll 4
	for (size_t i = 0; i < words; i++)
		state[i] ^= flips[i];
	memset(flips, 0, words * sizeof(*flips));
	tile->has_change[row] = false;
}
