/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The fast path through a VCD's values. It takes plain timestamps, scalars and vectors straight
 * from the client's buffer, and stops at anything else, which vcd-body.c then reads.
 */
#pragma once

#include "input/variables/dump.h"
#include "input/vcd/vcd-codes.h"
#include "input/vcd/vcd-tokens.h"

/*
 * Advances `tokens`, which must be between two changes. Fails only
 * if the runs cannot be passed on.
 */
bool vcd_fast_read(VcdTokens *tokens, const VcdCodes *codes, const Values *values,
                   Timeline *timeline, GError **error);
