/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The signals option: globs on full paths, separated by commas,
 * each with an optional [3] or [0-7].
 */
#pragma once

#include "input/stages/signal-list.h"

/* Appends to `picks`. Says which patterns match nothing, and fails if that is all of them. */
bool signal_filter_pick(const SignalList *list, const char *option, GArray *picks, GError **error);
