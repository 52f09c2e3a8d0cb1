/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns channels that are each stored as a bit for each sample, lowest bit first, into runs. */
#pragma once

#include "input/zip/level-runs.h"
#include "input/zip/sample-stream.h"

/*
 * The planes are streams of bytes that start at the sample `*position`, a multiple of 8. Hands on
 * their changes from `runs->position` up to `end`, and sets `*position` to how far it came. That is
 * less if a plane runs out, or no more is wanted.
 */
bool bit_planes_send(SampleStream *const *planes, size_t count, Pipeline *pipeline, LevelRuns *runs,
                     uint64_t *position, uint64_t end, GError **error);
