/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The fast path. Text is cut into pieces of whole lines, which two threads convert: a block of rows
 * at a time (piece-converter.c), column by column (converters.c), by the forms of the cells
 * (form.h). It says nothing, and stops at any row that needs a notice or an error.
 */
#pragma once

#include "input/csv/columns/schema.h"
#include "input/csv/rows/piece.h"

typedef struct FastPath FastPath;

FastPath *fast_path_new(Schema *schema);
void fast_path_free(FastPath *fast);

/* The text is in use until fast_path_end(). */
void fast_path_begin(FastPath *fast, const char *start, const char *end);
void fast_path_end(FastPath *fast);

/* Converts rows from `at` on, and advances the schema's clocks past them. NULL if it takes none. */
const Piece *fast_path_convert(FastPath *fast, const char *at, unsigned told_remarks);
