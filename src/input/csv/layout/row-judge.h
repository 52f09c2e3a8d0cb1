/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells what a row of the table could be, by comparing it with a model row of data. */
#pragma once

#include "input/csv/csv-options.h"
#include "input/csv/layout/table.h"

typedef struct {
	const Table *table;
	const CsvOptions *options;
	GArray *usual_traits; /* of each column: the name-like traits that its later cells have */
	const TableRow *model;
	size_t model_values;
	size_t lead; /* the model's first column with a value */
	const TableRow
		*after_keys; /* above it, the model's empty first column has settings' keys */
} RowJudge;

/* Returns false if no row has a value. The judge must be cleared in either case. */
bool row_judge_init(RowJudge *judge, const Table *table, const CsvOptions *options);
void row_judge_clear(RowJudge *judge);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RowJudge, row_judge_clear)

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
