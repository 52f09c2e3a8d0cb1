/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Reads rows of numbers that are laid out like those of an earlier row, as an instrument's are.
 * Knowing where each digit must be, a vector unit checks and gathers a whole number at once, and
 * then turns several into floats at once.
 */
#pragma once

#include "base/cpu.h"
#include "input/numbers/decimal.h"

/* The longest number with the byte after it, not counting its sign. */
enum { SHAPE_BYTES = 16 };

/* `digit_at` has the number's digits, then the sign of its exponent, then that one's digits. */
enum { SHAPE_DIGITS = 12, SHAPE_EXPONENT_DIGITS = 3, SHAPE_NO_DIGIT = 0x80 };

typedef struct {
	uint8_t lowest[SHAPE_BYTES], range[SHAPE_BYTES]; /* what each byte may be */
	uint8_t digit_at[SHAPE_BYTES]; /* where each digit is, the last at the end */
	size_t size;                   /* with the byte after it */
	int decimals;
} NumberShape;

typedef struct {
	NumberShape *numbers;
	size_t width;
	uint64_t ending; /* what follows the last number's shape, up to the next row */
	size_t ending_size;
} RowShape;

/* Learns from the row at `text`. Fails if that is not `shape->width` plain numbers. */
bool row_shape_learn(RowShape *shape, const char *text, char separator, char decimal_mark);

/* An exponent's sign counts as its distance from '+', in the thousands. A comma lies between. */
enum { EXPONENT_COMMA = 1000 * (',' - '+'), EXPONENT_MINUS = 1000 * ('-' - '+') };

typedef struct {
	uint32_t fours[3]; /* its digits, four to each */
	uint16_t exponent;
	uint8_t unused;
	char first; /* its first byte, which may be a sign */
} ScannedNumber;

enum { SCAN_ROWS = 64 };

typedef struct {
	const char *starts[SCAN_ROWS + 1];
	ScannedNumber *numbers; /* SCAN_ROWS for each column */
} ScannedRows;

typedef struct {
	/*
	 * From `starts[0]` on, scans up to `most` rows that start before `limit` and have the
	 * shape. Returns their number. It reads up to SHAPE_BYTES past the line end that must be at
	 * `limit`.
	 */
	size_t (*scan)(const RowShape *shape, const char *limit, size_t most, ScannedRows *rows);
	/*
	 * Gives the nearest floats to numbers * 10^scale, `stride` bytes apart. Stops before one
	 * that needs more care, and returns how many it did.
	 */
	size_t (*to_floats)(const ScannedNumber *numbers, size_t count, int scale, char *out,
	                    size_t stride);
} ShapeCode;

/* NULL on a CPU where the general scan is faster. */
const ShapeCode *shape_code(void);

extern const ShapeCode shape_code_portable;
#ifdef HAVE_AVX2_CODE
extern const ShapeCode shape_code_avx2;
#endif

/* Fails if the sign of its exponent was a comma. */
static inline bool scanned_decimal(const ScannedNumber *scanned, int decimals, Decimal *number)
{
	int exponent = scanned->exponent;

	*number = (Decimal){
		.digits = (scanned->fours[0] * UINT64_C(10000) + scanned->fours[1]) * 10000 +
		          scanned->fours[2],
		.exponent = (exponent >= EXPONENT_MINUS ? EXPONENT_MINUS - exponent : exponent) -
		            decimals,
		.is_negative = scanned->first == '-'
	};
	return exponent < EXPONENT_COMMA || exponent >= EXPONENT_MINUS;
}

/* Signs are unpredictable, so there is no branch for them. */
static inline bool is_sign(char letter)
{
	return ((letter - '+') & ~('-' - '+')) == 0;
}

typedef bool ScanNumber(const NumberShape *shape, const char *text, ScannedNumber *number);

/* The loop that all versions of `scan` share. */
static inline __attribute__((always_inline)) size_t scan_rows(const RowShape *row_shape,
                                                              const char *limit, size_t most,
                                                              ScannedRows *rows,
                                                              ScanNumber *scan_number)
{
	const RowShape row = *row_shape;
	const uint64_t ending_mask = low_bits(8 * row.ending_size);
	const char *text = rows->starts[0];
	size_t count = 0;

	for (; count < most && text < limit; rows->starts[++count] = text += row.ending_size) {
		ScannedNumber *number = rows->numbers + count;

		for (const NumberShape *shape = row.numbers; shape < row.numbers + row.width;
		     number += SCAN_ROWS) {
			char first = *text;

			while (__builtin_expect(first == ' ', 0))
				first = *++text;
			text += is_sign(first);
			if (!scan_number(shape, text, number))
				return count;
			number->first = first;
			text += shape++->size;
		}
		if ((load_word(text) ^ row.ending) & ending_mask)
			break;
	}
	return count;
}
