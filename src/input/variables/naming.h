/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives the chosen variables their channels, under names that are short and unique. */
#pragma once

#include "input/stages/channel-plan.h"
#include "input/variables/hierarchy.h"

/* Appends the names of a scope and of all around it, each followed by a dot. */
void append_scopes(const Hierarchy *hierarchy, uint32_t scope, GString *path);

/* Adds the channels of every Pick to `plan`. Picks count among the hierarchy's variables. */
bool name_channels(const Hierarchy *hierarchy, const Signal *signals, const GArray *picks,
                   bool full_names, ChannelPlan *plan, GError **error);
