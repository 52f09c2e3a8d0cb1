/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/rows/value.h"

#include <math.h>

#include "runs/state-bits.h"

Cell value_of_cell(const Column *column, Cell cell)
{
	Cell label = column->profile.label;
	bool has_it = label.size && cell.size >= label.size &&
	              !g_ascii_strncasecmp(cell.text, label.text, label.size);
	float value;

	cell = has_it ? cell_after(cell, label.size) : cell;
	return read_non_finite(cell.text, cell.size, &value) && isnan(value) ? EMPTY_CELL : cell;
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

/* Makes the words their two's complement. Returns whether that is not below -2^(width - 1). */
static bool negate(uint64_t *words, size_t count, unsigned width)
{
	WideValue value = { words, count };
	bool is_small = wide_value_fits(value, width - 1);

	for (size_t i = 0; i < count; i++)
		words[i] = ~words[i];
	multiply_add(words, count, 1, 1);
	return is_small || wide_value_bits(value, width - 1) & 1;
}

static bool read_bus(const Schema *schema, const Column *column, Cell cell, uint64_t *row,
                     unsigned *remarks, GError **error)
{
	unsigned radix = column->heading.radix, width = column->heading.width;
	uint64_t words[CSV_MAX_BUS_WIDTH / 64 + 1];
	WideValue value = { memset(words, 0, (width / 64 + 1) * sizeof(*words)), width / 64 + 1 };
	Cell digits = cell_digits(cell, radix);
	size_t position = column->position;
	bool fits = true;

	for (size_t i = digits.size; i--;) {
		char letter = *value_bus_digit(column, digits, i);
		bool is_unknown = letter && strchr(UNKNOWN_DIGITS, letter);
		unsigned digit = is_unknown ? 0 : (unsigned)g_ascii_xdigit_value(letter);

		if (letter == '_' || letter == ' ')
			continue;
		if (digit >= radix)
			return fail(error, ERROR_DATA,
			            "is not a number in base %u (column_formats= sets the base)",
			            radix);
		*remarks |= is_unknown ? REMARK_UNKNOWN_LEVEL : 0;
		fits &= multiply_add(words, value.word_count, radix, digit);
	}
	/* A spreadsheet drops leading zeros, which are the lowest bits here. */
	for (size_t i = digits.size; column->heading.lists_bit_0_first && i < width; i++)
		multiply_add(words, value.word_count, radix, 0);
	fits &= wide_value_fits(value, width);
	if (*cell.text == '-')
		fits &= negate(words, value.word_count, width);
	/* As in sigrok, column_formats may ask for just the lowest bits of a word. */
	if (!fits && (!schema->options->formats || radix == 10))
		return fail(error, ERROR_DATA,
		            "does not fit into %u bits in base %u (column_formats= sets both)",
		            width, radix);
	*remarks |= fits ? 0 : REMARK_TOO_WIDE;
	for (const Pick *pick = column->picks; pick < column->picks + column->pick_count;
	     position += pick++->width)
		state_put_wide(row + RUN_STATE, position, pick->width, value, pick->first_bit);
	return true;
}

static const char *remedy_for(Cell cell, NumberStyle style)
{
	if (memchr(cell.text, style.decimal_mark == '.' ? ',' : '.', cell.size))
		return " (decimal_mark= sets the mark)";
	if (cell_traits(cell, style) & TRAIT_LABELLED)
		return " (it has another label than its column; each row needs the same ones)";
	return cell_traits(cell, style) & TRAIT_HEX ? " (x in column_formats reads it as hex)" : "";
}

static bool read_analog(const Column *column, Cell cell, NumberStyle style, uint64_t *row,
                        unsigned *remarks, GError **error)
{
	const Unit *unit = &column->heading.unit;
	Quantity quantity;
	float value = NAN;
	bool is_number = quantity_read(cell.text, cell.size, style, &quantity);

	unit = is_number && quantity.unit.meaning.quantity ? &quantity.unit : unit;
	if (is_number && unit->meaning.quantity == column->heading.unit.meaning.quantity)
		value = decimal_to_float(&quantity.number, unit->scale, cell.text,
		                         quantity.number_size) *
		        (float)unit->multiple;
	else if (cell.size && !read_non_finite(cell.text, cell.size, &value) &&
	         cell_level(cell, style) != LEVEL_UNKNOWN)
		return fail(error, ERROR_DATA, "%s%s",
		            is_number ? "has another unit than its column" : "is not a number",
		            remedy_for(cell, style));
	*remarks |= isnan(value) ? REMARK_MISSING_VALUE : isinf(value) ? REMARK_INFINITE : 0;
	state_set_analog(row + RUN_STATE, column->position, value);
	return true;
}

bool value_read(const Schema *schema, const Column *column, Cell cell, uint64_t *row,
                unsigned *remarks, GError **error)
{
	if (column->kind == COLUMN_ANALOG)
		return read_analog(column, cell, schema->dialect.numbers, row, remarks, error);
	if (column->kind == COLUMN_EMPTY && cell.size)
		return fail(error, ERROR_DATA,
		            "is in a column that was empty until here (column_formats= says what "
		            "it holds)");
	if (column->kind < COLUMN_LOGIC || !cell.size) {
		*remarks |= column->kind < COLUMN_LOGIC ? 0 : REMARK_MISSING_LEVEL;
		return true;
	}
	if (column->kind == COLUMN_BUS)
		return read_bus(schema, column, cell, row, remarks, error);

	Level level = cell_level(cell, schema->dialect.numbers);

	*remarks |= level == LEVEL_UNKNOWN ? REMARK_UNKNOWN_LEVEL : 0;
	state_put_bits(row + RUN_STATE, column->position, 1, level == LEVEL_HIGH);
	return level ||
	       fail(error, ERROR_DATA,
	            "is not 0 or 1 like the column's other cells (if the column is analog or a "
	            "bus, say so with column_formats=; if this row holds names, with header=true)");
}
