/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The fastest path through a VCD's values, for a logic analyzer's dump: at most 64 channels, all of
 * them single wires whose codes are one letter. The whole state then stays in a register.
 */
#pragma once

#include "input/variables/dump.h"
#include "input/vcd/vcd-codes.h"
#include "input/vcd/vcd-tokens.h"

typedef struct {
	bool applies;
	const OpenDrain *open_drain;
	uint64_t drain_steps; /* when `takes` was last worked out */

	/* By the code's letter. */
	const Code *wires[256]; /* or NULL */
	bool takes[2][256];     /* a 0, and a 1 */
	uint64_t masks[256];    /* of its channels */
} VcdNarrow;

void vcd_narrow_init(VcdNarrow *narrow, const VcdCodes *codes, const Dump *dump);

/* As vcd_fast_read(), for a file that it applies to. */
bool vcd_narrow_read(VcdNarrow *narrow, VcdTokens *tokens, Timeline *timeline, GError **error);
