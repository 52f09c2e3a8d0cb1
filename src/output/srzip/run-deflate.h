/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Deflates samples that are known as runs, at the cost of the runs and of the bytes written. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "runs/packed-run.h"

/* Deflate refers back by at most 32 KiB, and the last of its distance codes is left unused. */
enum { RUN_DEFLATE_MAX_SAMPLE_BYTES = 24576 };

/* No run may be empty. Appends blocks that end on a byte. `is_last` ends the deflate stream. */
void run_deflate(PackedRuns runs, bool is_last, GByteArray *out);

/* Continues a CRC-32 over the samples. */
uint32_t run_crc(PackedRuns runs, uint32_t crc);
