/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/cells/cell.h"

#include <math.h>

#include "input/csv/cells/time-of-day.h"
#include "input/numbers/cursor.h"
#include "input/numbers/units.h"
#include "input/source/charset.h"

#define HEX_LETTERS "abcdefABCDEF"
#define HEX_DIGITS "0123456789" HEX_LETTERS
#define NO_BREAK_SPACE "\xc2\xa0"

enum { MAX_LABEL_BYTES = 64 };

Cell cell_trimmed(Cell cell)
{
	Cursor rest = { cell.text, cell_end(cell) };

	while (skip_one_of(&rest, " \t") || skip_word(&rest, NO_BREAK_SPACE))
		;
	while (rest.at < rest.end &&
	       (rest.end[-1] == ' ' || rest.end[-1] == '\t' ||
	        (rest.end - rest.at > 1 && !memcmp(rest.end - 2, NO_BREAK_SPACE, 2))))
		rest.end -= rest.end[-1] & 0x80 ? 2 : 1;
	return (Cell){ rest.at, (size_t)(rest.end - rest.at), cell.is_quoted };
}

Cell cell_after(Cell cell, size_t skipped)
{
	return cell_trimmed((Cell){ cell.text + skipped, cell.size - skipped, cell.is_quoted });
}

bool cell_starts_with(Cell cell, const char *prefix)
{
	return skip_word(&(Cursor){ cell.text, cell_end(cell) }, prefix);
}

bool cell_is(Cell cell, const char *words)
{
	for (size_t size; *words; words += size + (words[size] == '|'))
		if ((size = strcspn(words, "|")) == cell.size &&
		    !g_ascii_strncasecmp(cell.text, words, size))
			return true;
	return false;
}

char *cell_to_text(Cell cell)
{
	g_autofree char *valid = text_to_utf8(cell.text, cell.size);
	GString *text = g_string_new(valid);

	if (cell.is_quoted)
		g_string_replace(text, "\"\"", "\"", 0);
	return g_string_free(text, FALSE);
}

bool cell_consists_of(Cell cell, const char *letters)
{
	for (size_t i = 0; i < cell.size; i++)
		if (!cell.text[i] || !strchr(letters, cell.text[i]))
			return false;
	return cell.size;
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

bool cells_have_same_letters(Cell cell, Cell other)
{
	for (;; cell = cell_after(cell, 1), other = cell_after(other, 1)) {
		while (cell.size && strchr("0123456789._#", *cell.text))
			cell = cell_after(cell, 1);
		while (other.size && strchr("0123456789._#", *other.text))
			other = cell_after(other, 1);
		if (!cell.size || !other.size || *cell.text != *other.text)
			return !cell.size && !other.size;
	}
}

Cell cell_digits(Cell cell, unsigned radix)
{
	const char *prefix = radix == 2 ? "0b" : radix == 8 ? "0o" : "0x";
	int suffix = radix == 2 ? 'b' : radix == 16 ? 'h' : 0;

	cell = cell_after(cell, cell.size > 1 && (*cell.text == '-' || *cell.text == '+'));
	if (cell.size > 2 && cell_starts_with(cell, prefix) && radix != 10)
		return cell_after(cell, 2);
	cell.size -= cell.size > 1 && (cell_end(cell)[-1] | 0x20) == suffix;
	return cell;
}

bool cell_states_radix(Cell cell, unsigned radix)
{
	Cell digits = cell_digits(cell, radix);

	return digits.size < cell_digits(cell, 10).size &&
	       cell_consists_of(digits,
	                        radix == 2 ? "01" UNKNOWN_DIGITS : HEX_DIGITS UNKNOWN_DIGITS);
}

Level cell_level(Cell cell, NumberStyle style)
{
	/* numpy writes 1 as 1.000000000000000000e+00. */
	if (cell.size > 4 && g_ascii_isdigit(*cell.text) &&
	    cell_is(cell_after(cell, cell.size - 4), "e+00"))
		cell.size -= 4;
	if (cell.size > 2 && cell.text[1] == style.decimal_mark &&
	    cell_consists_of(cell_between(cell.text + 2, cell_end(cell)), "0") &&
	    g_ascii_isdigit(*cell.text))
		cell.size = 1;
	if (cell.size == 1 && (*cell.text | 1) == '1')
		return *cell.text == '1' ? LEVEL_HIGH : LEVEL_LOW;
	if (cell.size == 1 && cell_consists_of(cell, UNKNOWN_DIGITS))
		return LEVEL_UNKNOWN;
	if (!cell.size || !g_ascii_isalpha(*cell.text))
		return NO_LEVEL;
	/* Spreadsheets write truth values in their user's language. */
	if (cell_is(cell, "false|l|low|off|falsch|faux|falso|onwaar"))
		return LEVEL_LOW;
	return cell_is(cell, "true|h|high|on|wahr|vrai|vero|waar|verdadero") ? LEVEL_HIGH
	                                                                     : NO_LEVEL;
}

/* As 1Bh, FFH and ABCDh, but not 1h, which is an hour, or the names ADCH and Each. */
static bool is_hex_with_suffix(Cell cell)
{
	const char *end = cell_end(cell);

	return cell.size > 2 && (end[-1] | 0x20) == 'h' && cell_states_radix(cell, 16) &&
	       (cell.size == 3 ||
	        !cell_consists_of(cell_digits(cell, 16), HEX_LETTERS UNKNOWN_DIGITS) ||
	        (end[-1] == 'h' && g_ascii_isupper(end[-2])));
}

static unsigned digit_string_traits(Cell cell)
{
	Cell magnitude = cell_digits(cell, 10);
	unsigned traits = cell_consists_of(magnitude, "0123456789") ? TRAIT_INTEGER : 0;

	if ((cell_starts_with(magnitude, "0x") && cell_states_radix(cell, 16)) ||
	    is_hex_with_suffix(cell))
		return TRAIT_MARKED_HEX;
	if (cell_consists_of(cell, "01" UNKNOWN_DIGITS))
		traits |= cell_consists_of(cell, "01") ? TRAIT_BINARY : TRAIT_UNKNOWN;
	return traits | (cell_consists_of(cell, HEX_DIGITS) ? TRAIT_HEX : 0);
}

static unsigned unlabelled_traits(Cell cell, NumberStyle style)
{
	Quantity quantity;
	TimeOfDay time;
	float value;

	if (!cell.size)
		return TRAIT_EMPTY;
	if (cell.size == 1 && (*cell.text | 1) == '1')
		return TRAIT_LEVEL | TRAIT_NUMBER | TRAIT_INTEGER | TRAIT_BINARY | TRAIT_HEX;

	Level level = cell_level(cell, style);
	unsigned traits = level == LEVEL_LOW || level == LEVEL_HIGH ? TRAIT_LEVEL : 0;

	if (!memchr(cell.text, style.decimal_mark, cell.size))
		traits |= digit_string_traits(cell);
	/* "1a" is taken for hex, and not for one ampere. */
	if (traits & TRAIT_HEX)
		traits |= decimal_read(cell.text, cell.size, style, &quantity.number) == cell.size
		                  ? TRAIT_NUMBER
		                  : 0;
	else if (quantity_read(cell.text, cell.size, style, &quantity))
		return traits | TRAIT_NUMBER |
		       (quantity.number_size < cell.size ? TRAIT_HAS_UNIT : 0);
	else if (time_of_day_read(cell.text, cell.size, &time))
		return TRAIT_TIME_OF_DAY;
	else if (read_non_finite(cell.text, cell.size, &value))
		return TRAIT_NON_FINITE | (isnan(value) ? TRAIT_MISSING : 0);
	for (size_t i = 0; i < cell.size; i++)
		if (g_ascii_isdigit(cell.text[i]))
			return traits;
	return traits | (cell_is(cell, "true|false") ? 0 : TRAIT_WORD);
}

unsigned cell_traits(Cell cell, NumberStyle style)
{
	size_t label = cell_label_size(cell);
	Quantity quantity;

	if (!label)
		return unlabelled_traits(cell, style);
	cell = cell_after(cell, label);
	return quantity_read(cell.text, cell.size, style, &quantity)
	               ? unlabelled_traits(cell, style) | TRAIT_LABELLED
	               : 0;
}
