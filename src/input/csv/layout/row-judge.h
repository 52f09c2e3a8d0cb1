/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells what a row of the table could be, by comparing it with a model row of data. */
#pragma once

#include "input/csv/csv-options.h"
#include "input/csv/layout/table.h"

typedef struct {
	const Table *table;
	const CsvOptions *options;
	const TableRow *model;
	size_t model_values;
	size_t lead; /* the model's first column with a value */
	const TableRow
		*after_keys; /* above it, the model's empty first column has settings' keys */
	uint16_t usual_traits[CSV_MAX_COLUMNS + 2]; /* the name-like ones of later cells */
} RowJudge;

/* Returns false if no row has a value.  */
bool row_judge_init(RowJudge *judge, const Table *table, const CsvOptions *options);

bool row_is_surely_data(const RowJudge *judge, const TableRow *row);

/* Also true for a sparse or a damaged row. */
bool row_may_be_data(const RowJudge *judge, const TableRow *row);

/* How many of its cells are text, or could be names, where the model has values. */
size_t row_count_words(const RowJudge *judge, const TableRow *row);

/* A key and its values, whether the key is known or not: "Gain,2.5,2.5", "Saved,2020/01/02". */
bool row_is_setting(const RowJudge *judge, const TableRow *row);

bool row_can_be_names(const RowJudge *judge, const TableRow *row);

/* It has a name of its own for each of the model's cells. */
bool row_is_surely_names(const RowJudge *judge, const TableRow *row);
bool row_is_units(const RowJudge *judge, const TableRow *row);
