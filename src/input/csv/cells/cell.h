/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One cell of a table, and what its text can be read as. */
#pragma once

#include "base/error.h"
#include "input/numbers/decimal.h"

/* Without its quotes and padding. Doubled quotes inside are still doubled. */
typedef struct {
	const char *text;
	size_t size;
	bool is_quoted;
} Cell;

#define EMPTY_CELL ((Cell){ "", 0, false })
#define UNKNOWN_DIGITS "xXzZuU"

static inline Cell cell_between(const char *start, const char *end)
{
	return (Cell){ start, (size_t)(end - start), false };
}

static inline Cell cell_of(const char *text)
{
	return (Cell){ text, strlen(text), false };
}

static inline const char *cell_end(Cell cell)
{
	return cell.text + cell.size;
}

static inline Excerpt cell_excerpt(Cell cell)
{
	return excerpt(cell.text, cell.size);
}

Cell cell_trimmed(Cell cell);
Cell cell_after(Cell cell, size_t skipped);

static inline bool cells_are_equal(Cell cell, Cell other)
{
	return cell.size == other.size && !memcmp(cell.text, other.text, cell.size);
}

/* Whether they differ in nothing but a number, as "Time" and "Time.1" do, but not t and T. */
bool cells_have_same_letters(Cell cell, Cell other);

/* False for an empty cell. */
bool cell_consists_of(Cell cell, const char *letters);

/* These two ignore letter case. The first takes one word or several, as "on|off". */
bool cell_is(Cell cell, const char *words);
bool cell_starts_with(Cell cell, const char *prefix);

/* A copy in UTF-8, with quotes undoubled. */
char *cell_to_text(Cell cell);

/* The length of a label such as "temp:" before a value, as serial plotters want it; or 0. */
size_t cell_label_size(Cell cell);

/* Leaves out a sign, and what marks the base: 0x3F and 3Fh, 0b0110 and 0110b, 0o17. */
Cell cell_digits(Cell cell, unsigned radix);

/* Whether it is digits of base 2 or 16 with such a mark. */
bool cell_states_radix(Cell cell, unsigned radix);

typedef enum { NO_LEVEL, LEVEL_LOW, LEVEL_HIGH, LEVEL_UNKNOWN } Level;

/* 0 and 1, also as 1.0 or 1e+00; words such as true, high and H; X, Z and U. */
Level cell_level(Cell cell, NumberStyle style);

/* A cell can have several traits. One with none is text. */
typedef enum {
	TRAIT_EMPTY = 1 << 0,
	TRAIT_LEVEL = 1 << 1,   /* low or high */
	TRAIT_UNKNOWN = 1 << 2, /* X, Z or U, or a string of those and binary digits */
	TRAIT_NUMBER = 1 << 3,
	TRAIT_INTEGER = 1 << 4,
	TRAIT_BINARY = 1 << 5,
	TRAIT_HEX = 1 << 6,
	TRAIT_MARKED_HEX = 1 << 7, /* 0x3f or 3Fh */
	TRAIT_TIME_OF_DAY = 1 << 8,
	TRAIT_NON_FINITE = 1 << 9,
	TRAIT_LABELLED = 1 << 10,
	TRAIT_WORD = 1 << 11, /* it has no digit and could well be a name, as "X" or "ADC" */
	TRAIT_HAS_UNIT = 1 << 12,
	TRAIT_MISSING = 1 << 13, /* a placeholder for a value, such as NaN or "-" */
} Trait;

unsigned cell_traits(Cell cell, NumberStyle style);

static inline bool traits_are_value(unsigned traits)
{
	return traits & ~(unsigned)(TRAIT_EMPTY | TRAIT_WORD | TRAIT_LABELLED);
}
