/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The latest samples before a trigger, kept as runs of up to 32 channels. */
#pragma once

#include "bus/bus.h"

typedef struct History History;

History *history_new(uint64_t wanted_samples);
void history_free(History *history);

/* Takes narrow runs, and forgets those that are no longer among the latest. */
bool history_add(History *history, const uint64_t *runs, size_t count, GError **error);

/* How many samples history_send() will send: those wanted, or all if there are fewer. */
uint64_t history_samples(const History *history);
bool history_send(History *history, Bus *bus, GError **error);
