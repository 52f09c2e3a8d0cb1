/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes the content of one ZIP entry, from plain bytes and from runs. */
#pragma once

#include "output/srzip/run-deflate.h"
#include "runs/samples.h"

typedef struct {
	GByteArray *bytes;
	uint32_t crc;
	bool has_failed;
} Deflated;

typedef struct Deflater Deflater;

Deflater *deflater_new(void);
void deflater_free(Deflater *deflater);

/* Starts an entry. The result is complete after the part with `is_last`, until the next start. */
const Deflated *deflater_start(Deflater *deflater);

void deflater_add_samples(Deflater *deflater, const Samples *samples, bool is_last);
void deflater_add_runs(Deflater *deflater, PackedRuns runs, bool is_last);
