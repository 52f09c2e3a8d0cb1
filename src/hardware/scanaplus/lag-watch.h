/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Notices samples falling behind the wall clock: the only sign of an overrun in the device. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Starts as all zeros. Times are in microseconds. */
typedef struct {
	bool started;
	int64_t start, window_end;
	int64_t least_lag, least_lag_in_window;
} LagWatch;

/* Takes the total of samples received by `now`. Returns the time that is clearly missing, or 0. */
int64_t lag_watch_update(LagWatch *watch, int64_t now, uint64_t samples);
