/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "hardware/scanaplus/lag-watch.h"

#include "hardware/scanaplus/protocol.h"

enum {
	/* A late thread catches up within a window; lost samples never come. */
	WINDOW_US = 250000,
	TOLERANCE_US = 100000,
	/* The two clocks may differ by one part in this many. */
	DRIFT_DIVISOR = 2000,
};

int64_t lag_watch_update(LagWatch *watch, int64_t now, uint64_t samples)
{
	int64_t lag = now - (int64_t)(samples / (SCANAPLUS_SAMPLERATE / G_USEC_PER_SEC));
	int64_t missing = 0;

	if (!watch->started)
		*watch = (LagWatch){ true, now, now + WINDOW_US, lag, lag };
	watch->least_lag = MIN(watch->least_lag, lag);
	watch->least_lag_in_window = MIN(watch->least_lag_in_window, lag);
	if (now >= watch->window_end) {
		missing = watch->least_lag_in_window - watch->least_lag;
		watch->window_end = now + WINDOW_US;
		watch->least_lag_in_window = lag;
	}
	return missing > TOLERANCE_US + (now - watch->start) / DRIFT_DIVISOR ? missing : 0;
}
