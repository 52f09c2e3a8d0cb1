/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/number-shape.h"

#ifdef HAVE_AVX2_CODE
#include <immintrin.h>

#include "input/numbers/decimal-fast.h"

AVX2_FUNCTION static inline __m128i load(const void *bytes)
{
	return _mm_loadu_si128((const __m128i_u *)bytes);
}

AVX2_FUNCTION static inline bool scan_number(const NumberShape *shape, const char *text,
                                             ScannedNumber *number)
{
	const __m128i tens = _mm_set1_epi16(1 << 8 | 10), hundreds = _mm_set1_epi32(1 << 16 | 100);
	__m128i values = _mm_sub_epi8(load(text), load(shape->lowest));
	__m128i excess = _mm_subs_epu8(values, load(shape->range));
	__m128i pairs = _mm_maddubs_epi16(_mm_shuffle_epi8(values, load(shape->digit_at)), tens);

	_mm_storeu_si128((__m128i_u *)number, _mm_madd_epi16(pairs, hundreds));
	return _mm_testz_si128(excess, excess);
}

AVX2_FUNCTION static size_t scan(const RowShape *shape, const char *limit, size_t most,
                                 ScannedRows *rows)
{
	return scan_rows(shape, limit, most, rows, scan_number);
}

/* One field of four numbers in each. */
typedef struct {
	__m128i fours[3], rest;
} Fields;

AVX2_FUNCTION static inline Fields load_fields(const ScannedNumber *numbers)
{
	__m128i a = load(numbers), b = load(numbers + 1), c = load(numbers + 2),
		d = load(numbers + 3);
	__m128i front_ab = _mm_unpacklo_epi32(a, b), front_cd = _mm_unpacklo_epi32(c, d);
	__m128i back_ab = _mm_unpackhi_epi32(a, b), back_cd = _mm_unpackhi_epi32(c, d);

	return (Fields){ { _mm_unpacklo_epi64(front_ab, front_cd),
		           _mm_unpackhi_epi64(front_ab, front_cd),
		           _mm_unpacklo_epi64(back_ab, back_cd) },
		         _mm_unpackhi_epi64(back_ab, back_cd) };
}

/* As decimal_to_float_fast(). Returns a bit for each number that needs more care. */
AVX2_FUNCTION static inline int convert_four(const ScannedNumber *numbers, int scale,
                                             __m128 *floats)
{
	Fields fields = load_fields(numbers);
	__m128i high = _mm_add_epi32(_mm_madd_epi16(fields.fours[0], _mm_set1_epi32(10000)),
	                             fields.fours[1]);
	__m256d digits =
		_mm256_add_pd(_mm256_mul_pd(_mm256_cvtepi32_pd(high), _mm256_set1_pd(10000)),
	                      _mm256_cvtepi32_pd(fields.fours[2]));

	__m128i code = _mm_and_si128(fields.rest, _mm_set1_epi32(UINT16_MAX));
	__m128i is_minus = _mm_cmpgt_epi32(code, _mm_set1_epi32(EXPONENT_MINUS - 1));
	__m128i exponent = _mm_blendv_epi8(
		code, _mm_sub_epi32(_mm_set1_epi32(EXPONENT_MINUS), code), is_minus);
	__m128i wanted = _mm_add_epi32(exponent, _mm_set1_epi32(scale - FAST_POWER_MIN));
	__m128i index = _mm_min_epu32(wanted, _mm_set1_epi32(FAST_POWER_MAX - FAST_POWER_MIN));
	__m256d product =
		_mm256_mul_pd(digits, _mm256_i32gather_pd(decimal_powers, index, sizeof(double)));

	__m256i from_midpoint = _mm256_and_si256(
		_mm256_sub_epi64(_mm256_castpd_si256(product),
	                         _mm256_set1_epi64x(FLOAT_MIDPOINT - MIDPOINT_MARGIN)),
		_mm256_set1_epi64x((long long)low_bits(FLOAT_SPARE_BITS)));
	__m256d is_close = _mm256_castsi256_pd(
		_mm256_cmpgt_epi64(_mm256_set1_epi64x(2 * MIDPOINT_MARGIN + 1), from_midpoint));
	__m128i is_negative = _mm_cmpeq_epi32(_mm_srli_epi32(fields.rest, 24), _mm_set1_epi32('-'));

	*floats = _mm_or_ps(_mm256_cvtpd_ps(product),
	                    _mm_castsi128_ps(_mm_slli_epi32(is_negative, 31)));
	return _mm256_movemask_pd(is_close) |
	       (_mm_movemask_ps(_mm_castsi128_ps(_mm_cmpeq_epi32(index, wanted))) ^ 0xf);
}

AVX2_FUNCTION static size_t to_floats(const ScannedNumber *numbers, size_t count, int scale,
                                      char *out, size_t stride)
{
	size_t done = 0;
	__m128 floats;

	for (; done + 4 <= count && !convert_four(numbers + done, scale, &floats); done += 4) {
		float values[4];

		_mm_storeu_ps(values, floats);
#pragma GCC unroll 4
		for (size_t i = 0; i < 4; i++)
			memcpy(out + (done + i) * stride, &values[i], sizeof(float));
	}
	return done + shape_code_portable.to_floats(numbers + done, count - done, scale,
	                                            out + done * stride, stride);
}

const ShapeCode shape_code_avx2 = { scan, to_floats };
#endif
