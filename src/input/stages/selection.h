/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses which of a file's signals become channels: by the options, then by what fits. */
#pragma once

#include "base/client-limits.h"
#include "input/stages/signal-list.h"

/*
 * Returns the Picks, in the list's order. There may be none, if there was none to show.
 * `patterns` is the signals option.
 */
GArray *select_channels(const SignalList *list, const char *patterns, const ClientLimits *limits,
                        GError **error);
