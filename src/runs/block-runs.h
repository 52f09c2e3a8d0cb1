/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the runs in a block of samples, for the stages that work on runs alone. */
#pragma once

#include "runs/run.h"

bool block_send_as_runs(const SampleShape *shape, const uint8_t *logic, float *const *analog,
                        size_t count, RunSink sink, GError **error);
