/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The time base: runs measured in ticks wait here until a rate is settled, then become samples. */
#pragma once

#include "input/stages/feed.h"
#include "input/timebase/rate-choice.h"

typedef struct Timebase Timebase;

/* `start` is the time of the first run, which aligns the downsampling of ticks. */
Timebase *timebase_new(const TimeFacts *facts, uint64_t start, Marks *marks, Feed *feed);
void timebase_free(Timebase *timebase);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timebase, timebase_free)

/* Takes runs whose lengths are in ticks, and not 0. */
RunSink timebase_sink(Timebase *timebase);

/* `last_state`, unless NULL, begins at the very end; the caller gives it its sample. */
bool timebase_finish(Timebase *timebase, const uint64_t *last_state, GError **error);
