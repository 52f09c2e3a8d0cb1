/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The fast path. Text is cut into pieces of whole lines, which two threads convert (pieces.c): a
 * block of rows at a time (block.c), column by column (converters.c), by the forms of the cells
 * (forms.c). It says nothing, and stops at any row that needs a notice or an error.
 */
#pragma once

#include "base/workers.h"
#include "input/csv/columns/schema.h"

typedef struct {
	Job job;
	const char *start, *end;
	unsigned told_remarks; /* a cell with another Remark stops the conversion */
	CsvClock *clocks;      /* copies, which follow the rows */
	uint64_t *rows;        /* with a spare word after them */
	size_t room, count;
	const char *stop; /* after the last row that was converted */
} Piece;

typedef struct FastPath FastPath;

FastPath *fast_path_new(Schema *schema);
void fast_path_free(FastPath *fast);

/* The text is in use until fast_path_end(). */
void fast_path_begin(FastPath *fast, const char *start, const char *end);
void fast_path_end(FastPath *fast);

/* Converts rows from `at` on, and advances the schema's clocks past them. NULL if it takes none. */
const Piece *fast_path_convert(FastPath *fast, const char *at, unsigned told_remarks);
