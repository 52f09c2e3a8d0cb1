/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A list of changes ends at its last edge, but a decoder finishes its last word only some time
 * after that. The tail is that time. It is judged from the latest pulses of each channel.
 */
#pragma once

#include "runs/run.h"

typedef struct TailMeter TailMeter;

TailMeter *tail_meter_new(const SampleShape *shape);
void tail_meter_free(TailMeter *meter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TailMeter, tail_meter_free)

/* Notes that the state goes from `before` to `after` at `time`, in ticks. */
void tail_meter_add(TailMeter *meter, uint64_t time, const uint64_t *before, const uint64_t *after);

uint64_t tail_meter_last_change(const TailMeter *meter);

/* How many seconds the levels must go on after `end`, in ticks. */
double tail_meter_seconds(const TailMeter *meter, uint64_t end, double ticks_per_second);
