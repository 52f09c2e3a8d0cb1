/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The choice among an analyzer's channels, each of which is one bit or one value with a name. */
#pragma once

#include "input/stages/pipeline.h"

/* The Picks from `names`, of which the first `logic_count` are logic. A NULL name is passed over.
 */
GArray *choose_named_channels(Pipeline *pipeline, const GPtrArray *names, size_t logic_count,
                              GError **error);

static inline size_t picked_signal(const GArray *picks, size_t index)
{
	return g_array_index(picks, Pick, index).signal;
}
