/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds where logic samples change. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/cpu.h"

/* The first byte from `at` on that differs from the one a sample before it; or `end`. */
typedef const uint8_t *EdgeScanner(const uint8_t *at, const uint8_t *end, size_t unitsize);

/* The fastest that this CPU has. */
EdgeScanner *edge_scanner(void);

EdgeScanner edge_scan_portable, edge_scan_128;
#ifdef HAVE_AVX2_CODE
EdgeScanner edge_scan_avx2;
#endif
