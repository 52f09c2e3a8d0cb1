/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How much the program that receives the samples can hold. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
	size_t logic_channels;
	uint64_t sample_bytes; /* of one import, expanded */
	bool keeps_samples;    /* in memory, where others stream them */
} ClientLimits;

/*
 * Of a client that streams. A packet's unit size has 16 bits. A .sr file of 256 GiB of samples has
 * 256 MiB or more, and stock sigrok reads it for ten minutes.
 */
#define STREAMING_LIMITS ((ClientLimits){ 8 * (size_t)UINT16_MAX, UINT64_C(256) << 30, false })
