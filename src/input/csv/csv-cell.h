/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a single cell can be read as. */
#pragma once

#include "input/csv/csv-record.h"
#include "input/stages/state-bits.h"

typedef enum { NO_LEVEL, LEVEL_LOW, LEVEL_HIGH, LEVEL_UNKNOWN } Level;

/* 0 and 1, also as 1.0; words such as true and false, high and low, H and L; X, Z and U. */
Level cell_level(Cell cell, NumberStyle style);

/* The length of a label such as "temp:" before a value, as serial plotters want it; or 0. */
size_t cell_label_size(Cell cell);

static inline Cell cell_after(Cell cell, size_t skipped)
{
	return cell_trimmed((Cell){ cell.text + skipped, cell.size - skipped, cell.is_quoted });
}

/* Reads a whole number of any size, a negative one in two's complement, into `words`. */
typedef struct {
	unsigned radix, width;
	GArray *words;
	WideValue value;
	bool has_unknown, is_too_wide;
} BusReading;

bool cell_read_bus(Cell cell, BusReading *reading);

/* As 3Fh for base 16, and 0110b for base 2. */
bool cell_has_radix_suffix(Cell cell, unsigned radix);

/* A cell can have several traits. One with none is text. */
typedef enum {
	TRAIT_EMPTY = 1 << 0,
	TRAIT_LEVEL = 1 << 1,   /* low or high */
	TRAIT_UNKNOWN = 1 << 2, /* X, Z or U, or a string of those and binary digits */
	TRAIT_NUMBER = 1 << 3,
	TRAIT_INTEGER = 1 << 4,
	TRAIT_BINARY = 1 << 5,
	TRAIT_HEX = 1 << 6,
	TRAIT_PREFIXED = 1 << 7, /* 0x3f */
	TRAIT_STAMP = 1 << 8,
	TRAIT_NON_FINITE = 1 << 9,
	TRAIT_LABELLED = 1 << 10,
	TRAIT_WORD = 1 << 11, /* it has no digit and could well be a name, as "X" or "ADC" */
	TRAIT_HAS_UNIT = 1 << 12,
	TRAIT_COUNT = 13,
} Trait;

unsigned cell_traits(Cell cell, NumberStyle style);

static inline bool traits_are_value(unsigned traits)
{
	return traits & ~(unsigned)(TRAIT_EMPTY | TRAIT_WORD | TRAIT_LABELLED);
}
