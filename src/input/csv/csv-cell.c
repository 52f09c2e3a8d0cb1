/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-cell.h"

#include "input/csv/csv-stamp.h"
#include "input/numbers/units.h"

enum { MAX_LABEL_BYTES = 64 };

static bool is_unknown_digit(char letter)
{
	return letter && strchr("xXzZuU", letter);
}

Level cell_level(Cell cell, NumberStyle style)
{
	/* Spreadsheets write truth values in their user's language. */
	static const char *const words[][2] = { { "0", "1" },        { "false", "true" },
		                                { "l", "h" },        { "low", "high" },
		                                { "off", "on" },     { "falsch", "wahr" },
		                                { "faux", "vrai" },  { "falso", "verdadero" },
		                                { "falso", "vero" }, { "onwaar", "waar" } };
	size_t size = cell.size;

	if (size == 1 && (*cell.text | 1) == '1')
		return *cell.text == '1' ? LEVEL_HIGH : LEVEL_LOW;
	if (size == 1 && is_unknown_digit(*cell.text))
		return LEVEL_UNKNOWN;
	if (size > 2 && cell.text[1] == style.decimal_mark) {
		while (size > 2 && cell.text[size - 1] == '0')
			size--;
		cell.size = size == 2 && g_ascii_isdigit(*cell.text) ? 1 : cell.size;
	}
	if (cell.size > 1 && !g_ascii_isalpha(*cell.text))
		return NO_LEVEL;
	for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
		if (cell_is(cell, words[i][0]))
			return LEVEL_LOW;
		if (cell_is(cell, words[i][1]))
			return LEVEL_HIGH;
	}
	return NO_LEVEL;
}

size_t cell_label_size(Cell cell)
{
	if (!cell.size || !g_ascii_isalpha(*cell.text))
		return 0;
	for (size_t i = 1; i + 1 < cell.size && i < MAX_LABEL_BYTES; i++)
		if (cell.text[i] == ':' || cell.text[i] == '=')
			return i + 1;
	return 0;
}

/* words = words * factor + addend. Returns whether that fits. */
static bool multiply_add(uint64_t *words, size_t count, unsigned factor, uint64_t addend)
{
	for (size_t i = 0; i < count; i++) {
		Uint128 product = (Uint128)words[i] * factor + addend;

		words[i] = (uint64_t)product;
		addend = (uint64_t)(product >> 64);
	}
	return !addend;
}

static void negate(uint64_t *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		words[i] = ~words[i];
	multiply_add(words, count, 1, 1);
}

static bool consists_of(Cell cell, const char *letters)
{
	for (size_t i = 0; i < cell.size; i++)
		if (!cell.text[i] || !strchr(letters, cell.text[i]))
			return false;
	return cell.size;
}

bool cell_has_radix_suffix(Cell cell, unsigned radix)
{
	if (cell.size < 2)
		return false;

	char suffix = g_ascii_tolower(cell.text[--cell.size]);

	return (radix == 16 && suffix == 'h' &&
	        consists_of(cell, "0123456789abcdefABCDEFxXzZuU")) ||
	       (radix == 2 && suffix == 'b' && consists_of(cell, "01xXzZuU"));
}

static Cell without_radix_prefix(Cell cell, unsigned radix)
{
	const char *prefix = radix == 16 ? "0x" : radix == 2 ? "0b" : radix == 8 ? "0o" : "+";

	return cell.size > strlen(prefix) && cell_starts_with(cell, prefix)
	               ? cell_after(cell, strlen(prefix))
	               : cell;
}

bool cell_read_bus(Cell cell, BusReading *reading)
{
	size_t count = reading->width / 64 + 1;
	bool is_negative = reading->radix == 10 && cell_starts_with(cell, "-"), fits = true;
	uint64_t *words = memset(g_array_set_size(reading->words, (guint)count)->data, 0,
	                         count * sizeof(*words));

	cell.size -= cell_has_radix_suffix(cell, reading->radix);
	cell = is_negative ? cell_after(cell, 1) : without_radix_prefix(cell, reading->radix);
	for (size_t i = 0; i < cell.size; i++) {
		int digit = g_ascii_xdigit_value(cell.text[i]);

		if (is_unknown_digit(cell.text[i])) {
			reading->has_unknown = true;
			digit = 0;
		}
		if (cell.text[i] == '_' || cell.text[i] == ' ')
			continue;
		if (digit < 0 || (unsigned)digit >= reading->radix)
			return false;
		fits &= multiply_add(words, count, reading->radix, (uint64_t)digit);
	}
	reading->value = (WideValue){ words, count };
	reading->is_too_wide = !fits || !wide_value_fits(reading->value, reading->width);
	if (is_negative)
		negate(words, count);
	return cell.size;
}

static unsigned digit_string_traits(Cell cell)
{
	static const char hex_digits[] = "0123456789abcdefABCDEF";
	unsigned traits = 0;

	if (consists_of(cell, "01"))
		traits |= TRAIT_BINARY;
	else if (consists_of(cell, "01xXzZuU"))
		traits |= TRAIT_UNKNOWN;
	if (consists_of(cell, hex_digits))
		traits |= TRAIT_HEX;
	if (cell_starts_with(cell, "0x") && consists_of(cell_after(cell, 2), hex_digits))
		return TRAIT_PREFIXED;
	if (consists_of(cell_after(cell, *cell.text == '-' || *cell.text == '+'), "0123456789"))
		traits |= TRAIT_INTEGER;
	return traits;
}

static bool has_digit(Cell cell)
{
	for (size_t i = 0; i < cell.size; i++)
		if (g_ascii_isdigit(cell.text[i]))
			return true;
	return false;
}

static unsigned unlabelled_traits(Cell cell, NumberStyle style)
{
	Quantity quantity;
	Stamp stamp;
	float value;

	if (!cell.size)
		return TRAIT_EMPTY;
	if (cell.size == 1 && (*cell.text | 1) == '1')
		return TRAIT_LEVEL | TRAIT_NUMBER | TRAIT_INTEGER | TRAIT_BINARY | TRAIT_HEX;

	/* Most cells are plain fractions, which can be little else. */
	if (memchr(cell.text, style.decimal_mark, cell.size) &&
	    decimal_read(cell.text, cell.size, style, &quantity.number) == cell.size)
		return TRAIT_NUMBER |
		       (cell.text[cell.size - 1] <= '0' && cell_level(cell, style) ? TRAIT_LEVEL
		                                                                   : 0);

	unsigned traits = digit_string_traits(cell);
	Level level = cell_level(cell, style);

	if (level == LEVEL_LOW || level == LEVEL_HIGH)
		traits |= TRAIT_LEVEL;
	/* "1a" is hex sooner than one ampere. */
	if (quantity_read(cell.text, cell.size, style, &quantity) &&
	    (quantity.number_size == cell.size || !(traits & TRAIT_HEX)))
		traits |= TRAIT_NUMBER | (quantity.number_size < cell.size ? TRAIT_HAS_UNIT : 0);
	else if (stamp_read(cell, &stamp))
		traits |= TRAIT_STAMP;
	else if (read_non_finite(cell.text, cell.size, &value))
		traits |= TRAIT_NON_FINITE;
	else if (!has_digit(cell) && !cell_is(cell, "true") && !cell_is(cell, "false"))
		traits |= TRAIT_WORD;
	return traits;
}

unsigned cell_traits(Cell cell, NumberStyle style)
{
	size_t label = cell_label_size(cell);
	Cell value = cell_after(cell, label);
	Quantity quantity;

	if (!label)
		return unlabelled_traits(cell, style);
	return quantity_read(value.text, value.size, style, &quantity)
	               ? unlabelled_traits(value, style) | TRAIT_LABELLED
	               : 0;
}
