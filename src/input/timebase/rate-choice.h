/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses the rate at which changes in time become samples. docs/inputs.md has the rules. */
#pragma once

#include "base/client-limits.h"
#include "input/timebase/time-facts.h"
#include "runs/change-log.h"

/* An import of up to this size is small enough not to need reducing. */
#define COMFORTABLE_BYTES (UINT64_C(256) << 20)

/* The file's own rate, multiplied if that makes it whole. */
Sampling rate_of_ticks(const TimeFacts *facts);

/* Says what it chose, unless that is the file's own rate. */
bool rate_choose(const TimeFacts *facts, ChangeLog *log, size_t sample_bytes,
                 const ClientLimits *limits, Sampling *chosen, GError **error);
