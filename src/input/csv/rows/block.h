/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The inside of the fast path: a block of rows, and what is known about each column's forms. */
#pragma once

#include "input/csv/columns/schema.h"
#include "input/csv/rows/form.h"
#include "input/csv/rows/piece.h"

/* The slack is how many bytes may be read after a piece's end. */
enum { BLOCK_ROWS = 256, SCAN_BYTES = 64, BLOCK_SLACK = 128 };

typedef struct Block Block;

typedef struct {
	Block *block;
	const Column *column;
	unsigned radix;
	FormTable table;
	/* Adjoining columns that hold just a 0 or 1 each, from this one on, are read with one form.
	 */
	size_t run_columns;
	Form run_form;
	FormTable run;
} ColumnReader;

struct Block {
	const Schema *schema;
	Piece *piece;
	ColumnReader *columns;
	bool ends_cell[256]; /* letters that no unquoted cell of the fast path has */
	uint64_t *rows, *blank_rows;
	size_t row_words, count;
	size_t most_rows;
	/* The next block's size. It is small after a row for the slow path, as more may follow. */
	size_t next_rows;

	/* For each row: where its next cell, or else its line end, starts; and its last byte. */
	const char *cursors[BLOCK_ROWS + SCAN_BYTES], *line_ends[BLOCK_ROWS + SCAN_BYTES];
};

/* Each thread needs its own. NULL if the schema's rows need the slow path. */
Block *block_new(const Schema *schema);
void block_free(Block *block);

/* Returns the start of the next cell, or NULL if this one needs the slow path. */
const char *block_find_cell(const Block *block, const char *at, Cell *cell);
