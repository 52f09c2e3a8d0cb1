/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The time of a row's sample on the calendar. */
#pragma once

#include "base/words.h"
#include "output/writer.h"

#define NS_PER_SECOND 1000000000

/* Since 1970 in UTC or, if the capture's start is not known, since that start. */
static inline Int128 row_time_ns(const Recording *recording, uint64_t sample)
{
	uint64_t rate = recording->samplerate;

	return (recording->clock.has_start ? recording->clock.start_ns : 0) +
	       ((Int128)sample * NS_PER_SECOND + rate / 2) / rate;
}
