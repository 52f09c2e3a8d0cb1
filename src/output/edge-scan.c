/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/edge-scan.h"

const uint8_t *edge_scan_portable(const uint8_t *at, const uint8_t *end, size_t unitsize)
{
	while (at < end && *at == *(at - unitsize))
		at++;
	return at;
}

EdgeScanner *edge_scanner(void)
{
#ifdef HAVE_AVX2_CODE
	if (cpu_has_avx2())
		return edge_scan_avx2;
#endif
	return edge_scan_128;
}
