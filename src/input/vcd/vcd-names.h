/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives the chosen variables their channels, under names that are short and unique. */
#pragma once

#include "input/stages/channel-plan.h"
#include "input/vcd/vcd-header.h"

/* Appends the names of a scope and of all around it, each followed by a dot. */
void vcd_append_scopes(const VcdHeader *header, uint32_t scope, GString *path);

/* Adds the channels of every Pick to `plan`. Picks count among the header's variables. */
bool vcd_name_channels(const VcdHeader *header, const Signal *candidates, const GArray *picks,
                       bool full_names, ChannelPlan *plan, GError **error);
