/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/level-pattern.h"

void level_pattern_init(LevelPattern *pattern, const char *row, size_t size, const size_t *offsets,
                        size_t channels)
{
	size_t channel = 0;

	pattern->row_bytes = size;
	for (size_t start = 0; start < size; start += 8) {
		PatternWord *word = &pattern->words[start / 8];
		size_t bytes = size - start < 8 ? size - start : 8;

		*word = (PatternWord){ .fixed = low_bits(8 * bytes),
			               .first_channel = (unsigned)channel % 64 };
		memcpy(&word->expected, row + start, bytes);
		for (; channel < channels && offsets[channel] < start + 8; channel++) {
			size_t byte = offsets[channel] - start;

			word->fixed &= ~(UINT64_C(1) << 8 * byte);
			word->expected &= word->fixed;
			for (unsigned ones = 0; ones < 256; ones++)
				word->levels[ones] |= (uint8_t)((ones >> byte & 1)
				                                << (channel - word->first_channel));
		}
	}
}
