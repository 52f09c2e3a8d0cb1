/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The ScanaPLUS on the wire: the commands that start it, and the records that it sends. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define SCANAPLUS_SAMPLERATE UINT64_C(100000000)

enum {
	SCANAPLUS_CHANNELS = 9,
	SCANAPLUS_GROUPS = 2,
	WARM_UP_BYTES = 65536,
	RECORD_BYTES = 2,
	RECORD_MAX_SAMPLES = 127,
	DEVICE_ID_BYTES = 3,
};

/* Bits of the mode register. */
enum { DIFFERENTIAL_5_6 = 0x10, DIFFERENTIAL_7_8 = 0x08 };

typedef struct {
	uint8_t threshold_codes[SCANAPLUS_GROUPS];
	uint8_t differential;
} InputSetup;

/* The writes that start an acquisition, in order, as an array of GBytes. */
GPtrArray *protocol_start_commands(const InputSetup *setup, const uint8_t id[DEVICE_ID_BYTES]);

static inline void record_encode(uint8_t record[RECORD_BYTES], unsigned levels, unsigned samples)
{
	record[0] = (uint8_t)(samples << 1 | levels >> 8);
	record[1] = (uint8_t)levels;
}

/* Follows a stream that is cut at any byte. Starts as all zeros. */
typedef struct {
	uint64_t position;
	uint8_t last_byte; /* the first half of a record, at an odd position */
} StreamDecoder;

/* Turns bytes into narrow runs, none of them empty, and returns their number, which is at most size
 * / 2 + 1. */
size_t stream_decode(StreamDecoder *decoder, const uint8_t *bytes, size_t size, uint64_t *runs);

/* The samples that these bytes add, when they start at `position` in the stream. */
uint64_t stream_count_samples(uint64_t position, const uint8_t *bytes, size_t size);
