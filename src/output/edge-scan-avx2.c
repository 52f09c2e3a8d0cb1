/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/edge-scan.h"

#ifdef HAVE_AVX2_CODE
#include <immintrin.h>

AVX2_FUNCTION static inline uint64_t equal_bytes(const uint8_t *at, size_t unitsize)
{
	__m256i now = _mm256_loadu_si256((const __m256i_u *)at);
	__m256i before = _mm256_loadu_si256((const __m256i_u *)(at - unitsize));

	return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(now, before));
}

AVX2_FUNCTION const uint8_t *edge_scan_avx2(const uint8_t *at, const uint8_t *end, size_t unitsize)
{
	enum { STEP = 64 };

	for (; end - at >= STEP; at += STEP) {
		uint64_t changed =
			~(equal_bytes(at, unitsize) | equal_bytes(at + STEP / 2, unitsize) << 32);

		if (changed)
			return at + __builtin_ctzll(changed);
	}
	return edge_scan_portable(at, end, unitsize);
}
#endif
