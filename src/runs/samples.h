/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The samples of one packet as a writer or a decoder gets them: logic ones, or one analog channel's
 * floats. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
	const void *data; /* if there is just one run, only its first sample may be read */
	size_t size;      /* of one sample */
	size_t count;
	const uint32_t *run_ends; /* for each run, the number of the sample after it */
	size_t run_count;         /* 0 if the runs are not known */
} Samples;

static inline size_t samples_run_start(const Samples *samples, size_t run)
{
	return run ? samples->run_ends[run - 1] : 0;
}

static inline size_t samples_run_length(const Samples *samples, size_t run)
{
	return samples->run_ends[run] - samples_run_start(samples, run);
}

static inline const void *samples_of_run(const Samples *samples, size_t run)
{
	return (const uint8_t *)samples->data + samples_run_start(samples, run) * samples->size;
}
