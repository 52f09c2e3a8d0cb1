/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Deflates samples that are known as runs, at the cost of the runs and of the bytes written. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Deflate refers back by at most 32 KiB, and the last of its distance codes is left unused. */
enum { RUN_DEFLATE_MAX_SAMPLE_BYTES = 24576 };

/* Each record is a run's length as a uint32_t, which is not 0, and then its sample. */
typedef struct {
	const uint8_t *records, *end;
	size_t sample_size;
} RunRecords;

/* Appends blocks that end on a byte. `is_last` ends the deflate stream. */
void run_deflate(const RunRecords *runs, bool is_last, GByteArray *out);

/* Continues a CRC-32 over the samples. */
uint32_t run_crc(const RunRecords *runs, uint32_t crc);
