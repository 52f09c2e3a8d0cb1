/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The bit scanner for AVX2, and the choice between it and the portable one. */
#pragma once

#include "base/cpu.h"
#include "input/variables/bit-scan.h"

#ifdef HAVE_AVX2_CODE
BitScanner bit_scan_avx2;
#endif

/* The fastest that this CPU has. */
static inline BitScanner *bit_scanner(void)
{
#ifdef HAVE_AVX2_CODE
	if (cpu_has_avx2())
		return bit_scan_avx2;
#endif
	return bit_scan_portable;
}
