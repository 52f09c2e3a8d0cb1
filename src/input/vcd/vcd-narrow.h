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
	bool is_wire[256];   /* by code */
	uint64_t masks[256]; /* the channels of each */
} VcdNarrow;

void vcd_narrow_init(VcdNarrow *narrow, const VcdCodes *codes, const Wiring *wiring,
                     const SampleShape *shape);

/* As vcd_fast_read(), for a file that it applies to. */
bool vcd_narrow_read(const VcdNarrow *narrow, VcdTokens *tokens, Timeline *timeline,
                     GError **error);
