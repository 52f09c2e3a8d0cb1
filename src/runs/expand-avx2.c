/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "runs/expand-vector.h"

#ifdef HAVE_AVX2_CODE
#include <immintrin.h>

AVX2_FUNCTION static inline void store_block(uint8_t *out, uint64_t pattern)
{
	__m256i vector = _mm256_set1_epi64x((long long)pattern);

#pragma GCC unroll 3
	for (size_t at = 0; at < EXPAND_BLOCK; at += sizeof(vector))
		_mm256_storeu_si256((__m256i_u *)(out + at), vector);
}

AVX2_FUNCTION void expand_avx2(Expansion *job)
{
	expand_in_blocks(job, store_block);
}
#endif
