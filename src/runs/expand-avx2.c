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

/* A vector ends within a sample, so the next store begins at that sample. */
AVX2_FUNCTION void expand_uneven_avx2(Expansion *job)
{
	Expansion rest = *job;
	uint8_t byte_order[sizeof(__m256i)];
	size_t step = sizeof(__m256i) - sizeof(__m256i) % rest.unitsize;

	for (size_t i = 0; i < sizeof(byte_order); i++)
		byte_order[i] = i < rest.unitsize ? (uint8_t)i : byte_order[i - rest.unitsize];

	__m256i order = _mm256_loadu_si256((const __m256i_u *)byte_order);

	for (; rest.run_count && rest.runs[RUN_LENGTH] <= rest.room; rest.run_count--) {
		__m256i vector = _mm256_shuffle_epi8(
			_mm256_set1_epi64x((long long)rest.runs[RUN_STATE]), order);
		size_t length = rest.runs[RUN_LENGTH];
		uint8_t *at = rest.out;

		rest.out += length * rest.unitsize;
		do {
#pragma GCC unroll 3
			for (size_t i = 0; i < EXPAND_BLOCK / sizeof(vector); i++, at += step)
				_mm256_storeu_si256((__m256i_u *)at, vector);
		} while (at < rest.out);
		rest.room -= length;
		rest.runs += rest.run_words;
	}
	*job = rest;
}
#endif
