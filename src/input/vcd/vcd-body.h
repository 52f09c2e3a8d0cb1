/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the timestamps and values that follow a VCD's declarations. */
#pragma once

#include "input/variables/dump.h"
#include "input/vcd/vcd-header.h"

typedef struct VcdBody VcdBody;

/* What it is given must outlive it. */
VcdBody *vcd_body_new(const VcdHeader *header, Dump *dump);
void vcd_body_free(VcdBody *body);

bool vcd_body_take(VcdBody *body, const Token *token, GError **error);

/* Takes all the tokens that there are. */
bool vcd_body_read(VcdBody *body, VcdTokens *tokens, GError **error);

/* Fails if the file has ended in the middle of something. */
bool vcd_body_end(VcdBody *body, GError **error);
