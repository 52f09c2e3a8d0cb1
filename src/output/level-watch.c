/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/level-watch.h"

#include "base/words.h"

void level_watch_init(LevelWatch *watch, const Recording *recording)
{
	size_t words = (recording->unitsize + 7) / 8;

	*watch = (LevelWatch){ .unitsize = recording->unitsize,
		               .word_count = words,
		               .enabled = g_new0(uint64_t, words),
		               .levels = g_new0(uint64_t, words),
		               .channel_of_bit = g_new0(uint32_t, 8 * recording->unitsize),

		               .changes = g_new(uint32_t, recording->logic->len) };
	change_scan_reset(&watch->scan, MAX(1, recording->unitsize));
	for (guint i = 0; i < recording->logic->len; i++) {
		int bit = output_channel(recording->logic, i)->index;

		watch->enabled[bit / 64] |= UINT64_C(1) << bit % 64;
		watch->channel_of_bit[bit] = i;
		change_scan_choose(&watch->scan, (size_t)bit);
	}
}

void level_watch_clear(LevelWatch *watch)
{
	change_scan_clear(&watch->scan);
	g_clear_pointer(&watch->enabled, g_free);
	g_clear_pointer(&watch->levels, g_free);
	g_clear_pointer(&watch->channel_of_bit, g_free);
	g_clear_pointer(&watch->changes, g_free);
}

static uint64_t load_up_to_word(const uint8_t *at, const uint8_t *end)
{
	uint64_t word = 0;

	if ((size_t)(end - at) >= sizeof(word))
		return load_word(at);
	memcpy(&word, at, (size_t)(end - at));
	return word;
}

size_t level_watch_step(LevelWatch *watch, const Rows *rows, size_t row)
{
	watch->change_count = 0;
	if (!rows->logic)
		return rows->count;

	const uint8_t *sample = rows->logic + row * watch->unitsize,
		      *end = rows->logic + (rows->are_equal ? 1 : rows->count) * watch->unitsize;

	for (size_t i = 0; i < watch->word_count; i++) {
		uint64_t levels = load_up_to_word(sample + 8 * i, end) & watch->enabled[i];

		for (uint64_t flipped = levels ^ watch->levels[i]; flipped;
		     flipped &= flipped - 1) {
			unsigned bit = (unsigned)__builtin_ctzll(flipped);

			watch->changes[watch->change_count++] =
				2 * watch->channel_of_bit[64 * i + bit] +
				(uint32_t)(levels >> bit & 1);
		}
		watch->levels[i] = levels;
	}
	if (rows->are_equal)
		return rows->count;
	return change_scan_next(&watch->scan, rows->logic, row + 1, rows->count);
}
