/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Runs that wait until the thresholds are chosen and the client can take samples. */
#pragma once

#include "bus/runs.h"

typedef struct Backlog Backlog;

Backlog *backlog_new(const SampleShape *shape);
void backlog_free(Backlog *backlog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Backlog, backlog_free)

bool backlog_add(Backlog *backlog, const uint64_t *runs, size_t count, GError **error);
uint64_t backlog_runs(const Backlog *backlog);

/* Gives `sink` the first `most` runs, and keeps them. */
bool backlog_replay(const Backlog *backlog, uint64_t most, RunSink sink, GError **error);
