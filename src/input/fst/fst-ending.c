/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/fst/fst-ending.h"

/*
 * This search only decides whether there is one more sample at the end, so it may unpack no more
 * than this.
 */
enum { MOST_UNPACKED_BYTES = 256 << 10 };

static bool chain_reaches_end(FstValues *block, FstHandle handle, uint32_t code)
{
	FstChainReader chain = { .handle = handle, .code = code };

	if (!fst_values_unpack_chain(block, code, &chain.changes, NULL))
		return false;
	while (fst_chain_advance(&chain) && chain.index + 1 < block->time_count)
		fst_chain_take_value(&chain);
	return chain.index + 1 == block->time_count;
}

bool fst_ends_with_change(FstValues *block, const GArray *handles, const Wiring *wiring)
{
	uint64_t most_bytes = block->unpacked_bytes + MOST_UNPACKED_BYTES;

	/* Single wires come first, since a clock is the likeliest to change last. */
	for (int wants_wires = 1; wants_wires >= 0; wants_wires--) {
		for (uint32_t code = 1;
		     code <= block->handles && block->unpacked_bytes < most_bytes; code++) {
			FstHandle handle = g_array_index(handles, FstHandle, code - 1);

			if (fst_is_wire(handle) == wants_wires &&
			    !wiring->codes[code].target_count &&
			    block->chains[code].owner == code &&
			    chain_reaches_end(block, handle, code))
				return true;
		}
	}
	return false;
}
