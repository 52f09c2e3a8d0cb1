/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the next sample in which one of some chosen bits changes. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/cpu.h"

enum { SCAN_VECTOR_BYTES = 32 };

typedef struct {
	size_t unitsize;                 /* at most SCAN_VECTOR_BYTES */
	size_t step;                     /* the bytes of as many samples as a vector holds */
	uint8_t bits[SCAN_VECTOR_BYTES]; /* the chosen bits of those samples */
} ScanMask;

void scan_mask_clear(ScanMask *mask, size_t unitsize);
void scan_mask_add(ScanMask *mask, size_t bit);

/* A byte of the first sample from `at` on that differs from the one before it; or `end`. */
typedef const uint8_t *ChangeScanner(const uint8_t *at, const uint8_t *end, const ScanMask *mask);

/* The fastest that this CPU has. */
ChangeScanner *change_scanner(void);

ChangeScanner change_scan_portable;
#ifdef HAVE_AVX2_CODE
ChangeScanner change_scan_avx2;
#endif
