/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The latest samples of a stream, packed into a few bytes a change: what comes before a trigger. */
#pragma once

#include "runs/run.h"

typedef struct History History;

History *history_new(const SampleShape *shape, uint64_t wanted_samples);
void history_free(History *history);

/* Takes runs, and forgets those that are no longer among the latest. */
bool history_add(History *history, const uint64_t *runs, size_t count, GError **error);

void history_forget(History *history);

/* How many samples history_replay() will give: those wanted, or all if there are fewer. */
uint64_t history_samples(const History *history);

/* The samples stay, so they can be given again. It works after a failure to add, too. */
bool history_replay(const History *history, RunSink sink, GError **error);
