/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells what a row of the table could be, by comparing its cells with the columns of the data. */
#pragma once

#include "input/csv/cells/heading.h"
#include "input/csv/layout/table.h"

typedef struct {
	const Row *model; /* the fullest of the last rows */
	size_t model_values, width;
	const Row
		*after_keys; /* above it, the data's empty first column has the keys of settings */
	bool has_names_setting;             /* among those */
	uint8_t sorts[CSV_MAX_COLUMNS + 2]; /* of the values that each column can have */
} RowJudge;

/* Returns false if no row has a value. */
bool row_judge_init(RowJudge *judge, const Table *table);

typedef struct {
	size_t values;  /* cells that suit their column */
	size_t plain;   /* those of them that could not be names, as X, FF and NaN could */
	size_t misfits; /* other cells in columns of values */
	bool leads_with_misfit;
} RowFit;

RowFit row_fit(const RowJudge *judge, const Row *row);

bool row_is_surely_data(const RowJudge *judge, const Row *row);

/* Also true for a sparse or a damaged row. */
bool row_may_be_data(const RowJudge *judge, const Row *row);

/* A key and its values, whether the key is known or not: "Gain,2.5,2.5", "Saved,2020/01/02". */
bool row_is_setting(const RowJudge *judge, const Row *row);

bool row_can_be_names(const RowJudge *judge, const Row *row);

/* It has a name for each column of the data. */
bool row_is_surely_names(const RowJudge *judge, const Row *row);
bool row_is_units(const RowJudge *judge, const Row *row);

/* Whether cell_has_hint() holds for one of its cells. The row may be NULL. */
bool row_has_hint(const Row *row, ColumnHint weakest);

/* Whether two neighbouring cells have the same text, which names seldom do. */
bool row_repeats(const Row *row);
