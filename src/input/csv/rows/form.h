/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A form is a cell's text with its digits left open: `"-d.dde-dd",` or `0xdd;` or `True,`. A column
 * has few, whatever its quotes, padding, signs and widths. Vector code finds a cell's form, checks
 * all its bytes and gathers its digits without a branch that depends on the text.
 */
#pragma once

#include <glib.h>

#include "base/cpu.h"
#include "base/words.h"

#ifdef HAVE_AVX2_CODE
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))

typedef uint8_t Bytes __attribute__((vector_size(16)));

enum { FORM_VECTORS = 3, FORM_BYTES = FORM_VECTORS * 16, FORM_DIGITS = 32, NO_DIGIT = 0x80 };

typedef struct {
	uint8_t lowest[FORM_BYTES], range[FORM_BYTES]; /* what each byte may be */
	uint8_t places[FORM_DIGITS];                   /* of the digits, the lowest at the end */

	/* The value is base + sign * digits * 10^(exponent + exponent_sign * written exponent). */
	Int128 base;
	float sign; /* NaN for a missing value */
	int exponent, exponent_sign;
	uint16_t exponent_mask; /* for the two bytes at `exponent_at` */
	uint8_t exponent_at;
	uint8_t size; /* up to the next cell, or to the line end */
	bool is_negative;
} Form;

typedef struct {
	Form *forms; /* NULL if `latest` is the only one */
	uint64_t slot_mask;
	uint8_t last_letter; /* of a cell: the separator, the line end or a quote */
	bool starts_with_it; /* as with quotes, and with blanks for a separator */
	size_t vectors;      /* 1 until a form needs more, and then all */
	const Form *latest;  /* is tried first, unless the column is ragged */
	size_t changes;      /* of form in this block */
	bool is_ragged;
} FormTable;

INLINE Bytes bytes_load(const void *from)
{
	Bytes bytes;

	memcpy(&bytes, from, sizeof(bytes));
	return bytes;
}

/* For hex, a to f in either case change places with the six marks that follow the 9. */
INLINE Bytes bytes_load_digits(const char *from, unsigned radix)
{
	Bytes text = bytes_load(from), lower = text | 0x20,
	      is_letter = (Bytes)((Bytes)(lower - 'a') <= 5);

	if (radix != 16)
		return text;
	return ((text & ~is_letter) | ((lower - ('a' - ':')) & is_letter)) +
	       ((Bytes)((Bytes)(text - ':') <= 5) & ('a' - ':'));
}

INLINE uint64_t bytes_top_bits(Bytes bytes)
{
#ifdef __SSE2__
	return (unsigned)_mm_movemask_epi8((__m128i)bytes);
#else
	/* The multiplication gathers one bit of every byte in the top byte. */
	Vector128 bits =
		((Vector128)bytes >> 7 & EVERY_BYTE(1)) * UINT64_C(0x0102040810204080) >> 56;

	return bits[0] | bits[1] << 8;
#endif
}

/* A hash of where a cell has digits, and marks such as the minus, up to its end. */
INLINE size_t form_slot(const FormTable *table, const char *at, unsigned radix)
{
	uint64_t ends = 0, digits = 0, marks = 0;
	uint8_t most = radix == 16 ? 15 : 9;

#pragma GCC unroll 3
	for (size_t i = 0; i < table->vectors * sizeof(Bytes); i += sizeof(Bytes)) {
		Bytes text = bytes_load_digits(at + i, radix);

		ends |= bytes_top_bits((Bytes)(bytes_load(at + i) == table->last_letter)) << i;
		digits |= bytes_top_bits((Bytes)((Bytes)(text - '0') <= most)) << i;
		marks |= bytes_top_bits((Bytes)((Vector128)text << 5)) << i;
	}
	ends &= ends + table->starts_with_it;

	uint64_t others = ~digits & (ends ^ (ends - 1)), key = others + 2 * (others & marks);

	return key * UINT64_C(0x9e3779b97f4a7c15) >> 56 & table->slot_mask;
}

/* The number that the values at sixteen places spell. */
typedef uint64_t Gather(const Bytes *values, size_t vectors, const uint8_t *places, unsigned radix);

static inline uint64_t gather_portably(const Bytes *values, G_GNUC_UNUSED size_t vectors,
                                       const uint8_t *places, unsigned radix)
{
	uint64_t number = 0;

	for (size_t i = leading_zero_bytes(load_word(places) ^ EVERY_BYTE(NO_DIGIT));
	     i < sizeof(Bytes); i++)
		number = number * radix +
		         (places[i] == NO_DIGIT ? 0 : ((const uint8_t *)values)[places[i]]);
	return number;
}

#ifdef HAVE_AVX2_CODE
AVX2_FUNCTION static inline uint64_t gather_with_avx2(const Bytes *values, size_t vectors,
                                                      const uint8_t *places, unsigned radix)
{
	uint64_t fourth = (uint64_t)radix * radix * radix * radix;
	__m128i wanted = (__m128i)bytes_load(places), digits = { 0 };

#pragma GCC unroll 3
	for (size_t i = 0; i < vectors; i++, wanted = (__m128i)((Bytes)wanted - 16)) {
		/* A place outside this vector gets its top bit set, which gives 0. */
		__m128i here = vectors > 1 ? _mm_adds_epu8(wanted, _mm_set1_epi8(0x70)) : wanted;

		digits |= _mm_shuffle_epi8((__m128i)values[i], here);
	}
	/* Each step joins neighbours: into pairs, then fours, then eights. */
	digits = _mm_maddubs_epi16(digits, _mm_set1_epi16((short)(1 << 8 | radix)));
	digits = _mm_madd_epi16(digits, _mm_set1_epi32((int)(1 << 16 | radix * radix)));
	digits = _mm_mul_epu32(digits, _mm_set1_epi64x((long long)fourth)) +
	         _mm_srli_epi64(digits, 32);
	return (uint64_t)digits[0] * (fourth * fourth) + (uint64_t)digits[1];
}
#endif
