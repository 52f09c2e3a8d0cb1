/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The length of a bit, for a protocol that has no clock line. */
#pragma once

#include <inttypes.h>

#include "base/error.h"

/* Fails where a bit would be shorter than a sample. */
static inline bool check_bit_rate(double bit_rate, uint64_t samplerate, GError **error)
{
	if (!samplerate)
		return fail(error, ERROR_ARGUMENT,
		            "needs a sample rate, and the input has none; a raw file takes one as "
		            "in -I binary:samplerate=1000000");
	return bit_rate <= (double)samplerate ||
	       fail(error, ERROR_ARGUMENT,
	            "cannot read %.0f bits a second from %" PRIu64 " samples a second", bit_rate,
	            samplerate);
}
