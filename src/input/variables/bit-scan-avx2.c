/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/variables/bit-scan-avx2.h"

#ifdef HAVE_AVX2_CODE
#include <immintrin.h>

enum { VECTOR_BYTES = 32 };

AVX2_FUNCTION static inline ScannedBits scan_vector(const char *text)
{
	const __m256i reverse_halves =
		_mm256_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0, 1, 2, 3, 4,
	                        5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
	__m256i letters = _mm256_loadu_si256((const __m256i_u *)text);
	__m256i is_digit = _mm256_cmpeq_epi8(_mm256_or_si256(letters, _mm256_set1_epi8(1)),
	                                     _mm256_set1_epi8('1'));
	unsigned digits =
		(unsigned)__builtin_ctzll(~(uint64_t)(uint32_t)_mm256_movemask_epi8(is_digit));

	/* The first letter must give the highest bit: reverse each half, then swap the halves. */
	uint32_t ones = (uint32_t)_mm256_movemask_epi8(
		_mm256_slli_epi16(_mm256_shuffle_epi8(letters, reverse_halves), 7));

	ones = ones << 16 | ones >> 16;
	return (ScannedBits){ (uint64_t)ones >> (VECTOR_BYTES - digits), digits };
}

AVX2_FUNCTION ScannedBits bit_scan_avx2(const char *text)
{
	ScannedBits high = scan_vector(text);

	if (high.digits < VECTOR_BYTES)
		return high;

	ScannedBits low = scan_vector(text + VECTOR_BYTES);

	return (ScannedBits){ high.value << low.digits | low.value, high.digits + low.digits };
}
#endif
