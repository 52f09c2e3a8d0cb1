/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Patterns such as "3 high < 20ns". A shorter pulse fires on the first sample after it, provided
 * that its start was seen. A longer level fires once, on the first sample past the time.
 */
#pragma once

#include "bus/triggers/trigger-kind.h"

extern const TriggerKind pulse_trigger;

/* Where the second half, such as "< 20 ns", begins in a checked text. A blank comes before it. */
const char *pulse_trigger_width(const char *text);
