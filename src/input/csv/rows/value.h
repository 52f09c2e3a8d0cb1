/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads a cell of a channel's column into a row, in whatever way it is written. */
#pragma once

#include "input/csv/columns/schema.h"

/* What the user is told about, the first time that a cell shows it. */
typedef enum {
	REMARK_UNKNOWN_LEVEL = 1 << 0,
	REMARK_MISSING_LEVEL = 1 << 1,
	REMARK_MISSING_VALUE = 1 << 2,
	REMARK_INFINITE = 1 << 3,
	REMARK_TOO_WIDE = 1 << 4,
} Remark;

/*
 * Takes any column but a time, and leaves the row's levels as they are if the cell is empty. The
 * row needs a spare word. Fails with a cause that fits after the cell's text.
 */
bool value_read(const Schema *schema, const Column *column, Cell cell, uint64_t *row,
                unsigned *remarks, GError **error);

/* Leaves out the column's own label, such as "temp:". A placeholder such as NaN becomes empty. */
Cell value_of_cell(const Column *column, Cell cell);

/* Digit 0 is the least significant. */
static inline const char *value_bus_digit(const Column *column, Cell digits, size_t index)
{
	return digits.text + (column->heading.lists_bit_0_first ? index : digits.size - 1 - index);
}
