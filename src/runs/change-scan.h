/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The scanner: finds the samples in which one of some chosen bits changes. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/cpu.h"
#include "runs/run.h"

enum { SCAN_BLOCK_BYTES = 64 };

typedef struct ChangeScan ChangeScan;

/*
 * Writes to `changes` the numbers of the samples from `first` up to `end` that differ from the
 * sample before, and returns how many it wrote. It stops after `room` of them. `first` and `room`
 * are at least 1.
 */
typedef size_t ChangeFinder(const ChangeScan *scan, const uint8_t *samples, size_t first,
                            size_t end, size_t *changes, size_t room);

/*
 * The quick way through most of a packet whose samples have 1, 2 or 4 bytes. Writes the runs of
 * the chosen bits from the sample `*start` on, moves `*start` past them, and returns their number.
 * It leaves the last few, and gives none if `room` is small. The search for that run's end
 * begins at the sample `*clear`, which is moved as well.
 */
typedef size_t RunFinder(const ChangeScan *scan, const uint8_t *samples, size_t *start,
                         size_t *clear, size_t end, NarrowRun *runs, size_t room);

struct ChangeScan {
	size_t unitsize;
	uint8_t *chosen; /* one sample's chosen bits, repeated for SCAN_BLOCK_BYTES more bytes */
	ChangeFinder *find;
	RunFinder *find_runs;
};

/* Starts with no bit chosen. `scan` is all zeros, or has been used before. */
void change_scan_reset(ChangeScan *scan, size_t unitsize);
void change_scan_clear(ChangeScan *scan);

void change_scan_choose(ChangeScan *scan, size_t bit);
void change_scan_choose_all(ChangeScan *scan);

/* The first such sample, or `end`. */
static inline size_t change_scan_next(const ChangeScan *scan, const uint8_t *samples, size_t first,
                                      size_t end)
{
	size_t change = end;

	scan->find(scan, samples, first, end, &change, 1);
	return change;
}

/* change_scan_reset() takes the fastest that this CPU has. */
ChangeFinder change_find_portable;
RunFinder change_find_runs_portable;
#ifdef HAVE_AVX2_CODE
ChangeFinder change_find_avx2;
RunFinder change_find_runs_avx2;
#endif
