/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The latest samples of a stream, kept as runs of up to 16 channels: what comes before a trigger.
 */
#pragma once

#include "bus/bus.h"

typedef struct History History;

History *history_new(uint64_t wanted_samples);
void history_free(History *history);

/* Takes narrow runs, and forgets those that are no longer among the latest. */
bool history_add(History *history, const uint64_t *runs, size_t count, GError **error);

/* How many samples history_send() will send: those wanted, or all if there are fewer. */
uint64_t history_samples(const History *history);

/* The samples stay, so they can be sent again. It works after a failure to add, too. */
bool history_send(const History *history, Bus *bus, GError **error);
