/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The threshold stage: turns analog channels into logic ones, each in its place among those. */
#pragma once

#include "input/stages/channel-plan.h"
#include "runs/backlog.h"

typedef struct Threshold Threshold;

/* `rules` are ThresholdRules. The file's `plan` outlives the stage. `hysteresis` < 0: automatic. */
Threshold *threshold_new(const GArray *rules, double hysteresis, const ChannelPlan *plan);
void threshold_free(Threshold *threshold);

/* Whether it takes the samples to tell which channels become logic. */
bool threshold_is_automatic(const Threshold *threshold);

/* The channels that leave the stage; or NULL. `runs` count only if it is automatic. */
ChannelPlan *threshold_choose_channels(Threshold *threshold, Backlog *runs, GError **error);

/* Sets the hysteresis from the first `count` of `runs`. It then passes runs on to `next`. */
bool threshold_start(Threshold *threshold, Backlog *runs, uint64_t count, RunSink next,
                     GError **error);

RunSink threshold_sink(Threshold *threshold);

/* Converts one state, outside any run. The result is valid until the next call. */
const uint64_t *threshold_convert(Threshold *threshold, const uint64_t *state);

/* Names the channels that may lack edges. */
void threshold_end(const Threshold *threshold);
