/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/number-shape.h"

#include "input/numbers/decimal-fast.h"

typedef struct {
	NumberShape *shape;
	const char *text;
	size_t at;
} Learner;

static void expect(Learner *learner, char lowest, uint8_t range)
{
	learner->shape->lowest[learner->at] = (uint8_t)lowest;
	learner->shape->range[learner->at++] = range;
}

/*
 * Shifts the places of the next digits into the `room` entries at
 * `places`. Returns their number.
 */
static int expect_digits(Learner *learner, uint8_t *places, size_t room)
{
	int count = 0;

	for (; learner->at < SHAPE_BYTES - 1 && is_digit(learner->text[learner->at]); count++) {
		memmove(places, places + 1, room - 1);
		places[room - 1] = (uint8_t)learner->at;
		expect(learner, '0', 9);
	}
	return count;
}

/* Returns where the byte after the number is; NULL if the number has no shape. */
static const char *learn_number(NumberShape *shape, const char *text, char decimal_mark)
{
	while (*text == ' ')
		text++;
	text += is_sign(*text);
	*shape = (NumberShape){ 0 };
	memset(shape->range, UINT8_MAX, SHAPE_BYTES);
	memset(shape->digit_at, SHAPE_NO_DIGIT, SHAPE_BYTES);

	Learner learner = { shape, text, 0 };
	int digits = expect_digits(&learner, shape->digit_at, SHAPE_DIGITS);

	if (!digits || digits > SHAPE_DIGITS)
		return NULL;
	if (text[learner.at] == decimal_mark) {
		expect(&learner, decimal_mark, 0);
		shape->decimals = expect_digits(&learner, shape->digit_at, SHAPE_DIGITS);
	}
	if (digits + shape->decimals > SHAPE_DIGITS)
		return NULL;
	if ((text[learner.at] | 0x20) == 'e' && is_sign(text[learner.at + 1])) {
		expect(&learner, text[learner.at], 0);
		shape->digit_at[SHAPE_DIGITS] = (uint8_t)learner.at;
		expect(&learner, '+', '-' - '+');
		digits = expect_digits(&learner, shape->digit_at + SHAPE_DIGITS + 1,
		                       SHAPE_EXPONENT_DIGITS);
		if (!digits || digits > SHAPE_EXPONENT_DIGITS)
			return NULL;
	}
	expect(&learner, text[learner.at], 0);
	shape->size = learner.at;
	return text + learner.at - 1;
}

bool row_shape_learn(RowShape *shape, const char *text, char separator, char decimal_mark)
{
	for (size_t i = 0; i < shape->width; i++) {
		text = learn_number(&shape->numbers[i], text + (i > 0), decimal_mark);
		if (!text || (i + 1 < shape->width && *text != separator))
			return false;
	}

	const char *end = text;

	while (*end == ' ' || *end == separator)
		end++;
	end += *end == '\r';
	shape->ending = load_word(text + 1);
	shape->ending_size = (size_t)(end - text);
	return *end == '\n' && shape->ending_size <= sizeof(shape->ending);
}

static bool scan_number(const NumberShape *shape, const char *text, ScannedNumber *number)
{
	uint32_t fours[SHAPE_BYTES / 4] = { 0 };

	for (size_t i = 0; i < SHAPE_BYTES; i++) {
		uint8_t place = shape->digit_at[i];

		if ((uint8_t)(text[i] - shape->lowest[i]) > shape->range[i])
			return false;
		fours[i / 4] =
			fours[i / 4] * 10 +
			(place == SHAPE_NO_DIGIT ? 0
		                                 : (uint8_t)(text[place] - shape->lowest[place]));
	}
	*number = (ScannedNumber){ .fours = { fours[0], fours[1], fours[2] },
		                   .exponent = (uint16_t)fours[3] };
	return true;
}

static size_t scan(const RowShape *shape, const char *limit, size_t most, ScannedRows *rows)
{
	return scan_rows(shape, limit, most, rows, scan_number);
}

static size_t to_floats(const ScannedNumber *numbers, size_t count, int scale, char *out,
                        size_t stride)
{
	Decimal number;
	float value;
	size_t done = 0;

	for (; done < count && scanned_decimal(&numbers[done], 0, &number) &&
	       decimal_to_float_fast(&number, scale, &value);
	     done++)
		memcpy(out + done * stride, &value, sizeof(value));
	return done;
}

const ShapeCode shape_code_portable = { scan, to_floats };

const ShapeCode *shape_code(void)
{
#ifdef HAVE_AVX2_CODE
	if (cpu_has_avx2())
		return &shape_code_avx2;
#endif
	return NULL;
}
