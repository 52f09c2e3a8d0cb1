/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The head of a file, which is its first part, as rows of cells. The layout is judged from it. */
#pragma once

#include "input/csv/cells/split.h"

typedef struct {
	const char *text;
	size_t size;
	uint64_t first_line;
	bool is_whole_file;
} FileHead;

typedef struct {
	const char *start;
	uint64_t line;
	RowExtent extent;
	size_t first_cell, cell_count; /* a comment has the cells of its text */
} TableRow;

typedef struct {
	FileHead head;
	CsvDialect dialect;
	GArray *rows, *comments; /* TableRow; empty rows are left out */
	GArray *cells;
	uint16_t *traits;     /* of each cell, once classified */
	bool *is_side_column; /* holds settings beside the data; NULL if none does */
} Table;

Table *table_new(const FileHead *head, const CsvDialect *dialect);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* Cuts the head into cells again, after a change of the dialect. */
void table_split(Table *table);
void table_classify(Table *table);

static inline const TableRow *table_row(const Table *table, size_t index)
{
	return &g_array_index(table->rows, TableRow, index);
}

static inline const TableRow *table_end(const Table *table)
{
	return table_row(table, table->rows->len);
}

/* Cells past a row's end, and those of a NULL row, are empty. */
static inline Cell table_any_cell(const Table *table, const TableRow *row, size_t column)
{
	return row && column < row->cell_count
	               ? g_array_index(table->cells, Cell, row->first_cell + column)
	               : EMPTY_CELL;
}

static inline bool table_has_cell(const Table *table, const TableRow *row, size_t column)
{
	return row && column < row->cell_count &&
	       !(table->is_side_column && table->is_side_column[column]);
}

/* For these two, the cells of side columns are empty too. */
static inline Cell table_cell(const Table *table, const TableRow *row, size_t column)
{
	return table_has_cell(table, row, column) ? table_any_cell(table, row, column) : EMPTY_CELL;
}

static inline unsigned table_traits(const Table *table, const TableRow *row, size_t column)
{
	return table_has_cell(table, row, column) ? table->traits[row->first_cell + column]
	                                          : TRAIT_EMPTY;
}
