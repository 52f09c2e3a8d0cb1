/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The inside of the fast path: a block of rows, and what is known about each column's forms. */
#pragma once

#include "input/csv/rows/fast-path.h"
#include "input/csv/rows/form.h"

/* The slack is how many bytes may be read after a piece's end. */
enum { BLOCK_ROWS = 256, SCAN_BYTES = 64, BLOCK_SLACK = 128 };

typedef struct Block Block;

typedef struct {
	Block *block;
	const Column *column;
	unsigned radix;
	FormTable table;
	size_t run_columns; /* from this one on, with just a 0 or 1 each; they share a form */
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
	size_t most_rows, next_rows; /* few after a row was left, so that such rows waste little */

	/* Each row's next cell, or its line end once it has no more; and the last byte of that. */
	const char *cursors[BLOCK_ROWS + SCAN_BYTES], *line_ends[BLOCK_ROWS + SCAN_BYTES];
};

/* Each thread needs its own. NULL if the schema's rows need the slow path. */
Block *block_new(const Schema *schema);
void block_free(Block *block);
void block_convert_piece(Block *block, Piece *piece);

/*
 * Moves the block's cursors past the column, or past several of 0 and 1, and returns how many. At a
 * row that it must leave to the slow path, it shortens the block.
 */
size_t convert_column(ColumnReader *reader);

/* These return the next cell, or NULL if this one needs the slow path. */
const char *block_find_cell(const Block *block, const char *at, Cell *cell);
const char *forms_read_and_learn(ColumnReader *reader, const char *at, uint64_t *row);

/* Learns a run from the block's first row. Returns whether there is one. */
bool forms_learn_run(ColumnReader *reader);
