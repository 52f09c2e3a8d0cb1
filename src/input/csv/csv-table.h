/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The first part of a CSV file as rows of cells, from which its layout is worked out. */
#pragma once

#include "input/csv/csv-cell.h"

typedef struct {
	const char *text;
	size_t size;
	uint64_t first_line;
	bool is_whole_file;
} CsvWindow;

typedef struct {
	const char *start, *end;
	uint64_t line;
	size_t first_cell, cell_count;
	bool is_comment; /* its cells are those of the comment's text */
} CsvRow;

/* Blank rows are left out. */
typedef struct {
	GArray *rows, *cells;
	uint16_t *traits; /* of each cell, once classified */
} CsvTable;

CsvTable *csv_table_new(const CsvWindow *window, const CsvDialect *dialect);
void csv_table_free(CsvTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CsvTable, csv_table_free)

void csv_table_classify(CsvTable *table, NumberStyle style);

static inline const CsvRow *csv_table_row(const CsvTable *table, size_t index)
{
	return &g_array_index(table->rows, CsvRow, index);
}

/* Cells past a row's end, and those of a NULL row, are empty. */
static inline Cell csv_table_cell(const CsvTable *table, const CsvRow *row, size_t column)
{
	if (!row || column >= row->cell_count)
		return (Cell){ "", 0, false };
	return g_array_index(table->cells, Cell, row->first_cell + column);
}

static inline unsigned csv_table_traits(const CsvTable *table, const CsvRow *row, size_t column)
{
	return column < row->cell_count ? table->traits[row->first_cell + column] : TRAIT_EMPTY;
}
