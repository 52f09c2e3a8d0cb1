/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Samples of one channel that wait for those of the others. Runs stay runs. */
#pragma once

#include "runs/samples.h"
#include "runs/spool.h"

typedef struct {
	uint64_t count;
	uint64_t is_run; /* a run has one sample in the spool, other stretches have all of theirs */
} Stretch;

typedef struct {
	Spool *samples, *later_stretches;
	Stretch first;
	uint64_t count; /* of all samples in it */
	size_t sample_size;
} SampleQueue;

void sample_queue_init(SampleQueue *queue, size_t memory_limit);
void sample_queue_clear(SampleQueue *queue);

bool sample_queue_add(SampleQueue *queue, const Samples *samples, GError **error);

/* Takes `count` samples of the first stretch, and copies the first `wanted` of them out. */
bool sample_queue_take(SampleQueue *queue, size_t count, void *out, size_t wanted, GError **error);
