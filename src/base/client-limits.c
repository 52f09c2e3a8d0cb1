/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/client-limits.h"

#include <glib.h>
#include <math.h>

/* The limit, for a client that keeps one of every `thinning` samples. */
static uint64_t widened(const ClientLimits *limits, size_t sample_bytes, double thinning)
{
	uint64_t room = limits->sample_bytes / sample_bytes;
	uint64_t most = MOST_SKIPPED_BYTES / sample_bytes;

	return MAX(room, (uint64_t)fmin((double)room * thinning, (double)most));
}

static bool fits(const ClientLimits *limits, size_t sample_bytes, double kept_samples)
{
	return kept_samples > 0 &&
	       kept_samples * (double)sample_bytes <= (double)limits->sample_bytes;
}

uint64_t limits_samples_at_rate(const ClientLimits *limits, size_t sample_bytes, double rate)
{
	const KeptPart *kept = &limits->kept;
	double kept_rate = kept->rate > 0 ? kept->rate : rate;

	if (fits(limits, sample_bytes, kept->samples) ||
	    fits(limits, sample_bytes, kept->seconds * kept_rate))
		return widened(limits, sample_bytes, INFINITY);
	return widened(limits, sample_bytes, rate > kept_rate ? rate / kept_rate : 1);
}

uint64_t limits_samples_in_time(const ClientLimits *limits, size_t sample_bytes, double seconds)
{
	const KeptPart *kept = &limits->kept;
	double kept_seconds = kept->seconds > 0 ? fmin(kept->seconds, seconds) : seconds;

	if (fits(limits, sample_bytes, kept->samples) ||
	    fits(limits, sample_bytes, kept_seconds * kept->rate))
		return widened(limits, sample_bytes, INFINITY);
	return widened(limits, sample_bytes, seconds > kept_seconds ? seconds / kept_seconds : 1);
}
