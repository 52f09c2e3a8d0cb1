/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Removes short pulses from runs. A channel takes a new level only if that lasts for the width, and
 * then at the very sample at which it began. The first and the last level count as long.
 */
#pragma once

#include "runs/run.h"

typedef struct Deglitcher Deglitcher;

/* `width` is in samples. `channels` is an array of size_t, or NULL for all logic channels. */
Deglitcher *deglitcher_new(const SampleShape *shape, uint64_t width, const GArray *channels);
void deglitcher_free(Deglitcher *deglitcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Deglitcher, deglitcher_free)

/*
 * Takes the next runs, and gives those whose levels are now settled. Each run comes out once, with
 * its length unchanged. Those from the latest `width` samples may wait, in memory.
 */
RunList deglitcher_take(Deglitcher *deglitcher, const uint64_t *runs, size_t count);

/* Fails once more runs wait than the limit on their memory allows. */
bool deglitcher_check(const Deglitcher *deglitcher, GError **error);

/* At the end of the samples, or before a gap: gives the runs that wait, and starts afresh. */
RunList deglitcher_drain(Deglitcher *deglitcher);
