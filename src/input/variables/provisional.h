/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Holds a dump's runs back while the high levels of some wires are only provisional, and lowers
 * those that turn out to be wrong. Times are ticks of the dump.
 */
#pragma once

#include "runs/run.h"

typedef struct Provisional Provisional;

Provisional *provisional_new(const SampleShape *shape, RunSink next);
void provisional_free(Provisional *provisional);

/* Runs are held for as long as some call of the first has not been matched by one of the second. */
void provisional_hold(Provisional *provisional);
void provisional_release(Provisional *provisional);

/* The channel is low in all runs that start before `until`. They must not have gone on yet. */
void provisional_lower(Provisional *provisional, size_t channel, uint64_t until);

/* Takes runs, the last of which ends at `end`. */
bool provisional_take(Provisional *provisional, uint64_t *runs, size_t count, uint64_t end,
                      GError **error);

/* Sends all that is held, and corrects the state that begins at `end`. */
bool provisional_finish(Provisional *provisional, uint64_t *last_state, uint64_t end,
                        GError **error);
