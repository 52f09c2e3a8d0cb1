/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "runs/expand-vector.h"

static inline void store_block(uint8_t *out, uint64_t pattern)
{
	Vector128 vector = { pattern, pattern };

#pragma GCC unroll 6
	for (size_t at = 0; at < EXPAND_BLOCK; at += sizeof(vector))
		memcpy(out + at, &vector, sizeof(vector));
}

void expand_128(Expansion *job)
{
	expand_in_blocks(job, store_block);
}
