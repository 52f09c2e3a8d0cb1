/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The head of a file, which is its first part, as rows of cells. The layout is judged from it. */
#pragma once

#include "input/csv/cells/split.h"
#include "input/csv/csv-options.h"

typedef struct {
	const char *text;
	size_t size;
	uint64_t first_line;
	bool is_whole_file;
	size_t late_size; /* of the text after it that may show more about a column */
} FileHead;

typedef struct {
	FileHead head;
	const CsvOptions *options;
	CsvDialect dialect;
	GArray *rows, *comments, *cells; /* empty rows are left out */
	const struct Row *first, *end;   /* of the head's rows */
	const struct Row *late_end;      /* of those that are picked from the late text */
	uint16_t *traits;                /* of each cell, once classified */
	bool *is_side_column;            /* holds settings beside the data; NULL if none does */
	bool has_doubtful_milliseconds;  /* 12:00:00,250 could be read either way */
} Table;

typedef struct Row {
	const Table *table;
	const char *start;
	uint64_t line;
	RowExtent extent;
	size_t first_cell, cell_count; /* a comment has the cells of its text */
} Row;

Table *table_new(const FileHead *head, const CsvOptions *options, const CsvDialect *dialect);
void table_free(Table *table);

/* Cuts the text into cells again, after a change of the dialect. */
void table_split(Table *table);
void table_classify(Table *table);

/* Gives one of its rows other cells, after the table has been classified. */
void table_replace_cells(Table *table, const Row *row, const GArray *cells);

/* The last comment between a row and the row before it; or NULL. */
const Row *table_comment_above(const Row *row);

/* Whether each cell below `row` has one of the traits `wanted`, and none of `unwanted`. */
bool column_is_always(const Row *row, size_t column, unsigned wanted, unsigned unwanted);

static inline Cell row_text(const Row *row)
{
	return cell_between(row->start, row->extent.end);
}

/* Cells past a row's end, and those of a NULL row, are empty. */
Cell row_any_cell(const Row *row, size_t column);

/* For these two, the cells of side columns are empty too. */
Cell row_cell(const Row *row, size_t column);
unsigned row_traits(const Row *row, size_t column);
