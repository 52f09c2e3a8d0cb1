/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How much the program that receives the samples can hold. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The part of a file that a client keeps, where that is not all of it. Each is 0 if unlimited. */
typedef struct {
	double samples, seconds;
	double rate; /* to which the samples are thinned first */
} KeptPart;

typedef struct {
	size_t logic_channels;
	uint64_t sample_bytes; /* of one import, expanded */
	bool keeps_samples;    /* in memory, where others stream them */
	KeptPart kept;
} ClientLimits;

/*
 * Of a client that streams. A packet's unit size has 16 bits. A .sr file of 256 GiB of samples has
 * 256 MiB or more, and stock sigrok reads it for ten minutes.
 */
#define STREAMING_LIMITS                                                                           \
	((ClientLimits){ .logic_channels = 8 * (size_t)UINT16_MAX,                                 \
	                 .sample_bytes = UINT64_C(256) << 30 })

/* Where only edges are paid for, this is half a million of the largest packets. */
#define MOST_SKIPPED_BYTES (UINT64_C(256) << 40)

/*
 * How many samples an import may have, at a given rate or in a given time. Those that the client
 * does not keep are skipped, so there may be many more if the kept part is within the limit.
 */
uint64_t limits_samples_at_rate(const ClientLimits *limits, size_t sample_bytes, double rate);
uint64_t limits_samples_in_time(const ClientLimits *limits, size_t sample_bytes, double seconds);
