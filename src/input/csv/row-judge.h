/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells what a row of a table could be, by comparing it with a model row of data. */
#pragma once

#include "input/csv/csv-outline.h"

typedef struct {
	const CsvOutline *outline; /* as far as it has been found */
	const CsvTable *table;
	const CsvOptions *options;
	GArray *usual; /* for each column, its unusual traits in the later half of the rows */
	const CsvRow *model;
	size_t lead;         /* the model's first column with a value */
	size_t setting_rows; /* at the top, with their names in a column that the data leaves empty
	                      */
} RowJudge;

/* Returns false if no row has a value. It must be cleared in either case. */
bool row_judge_init(RowJudge *judge, const CsvOutline *outline, const CsvOptions *options);
void row_judge_clear(RowJudge *judge);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RowJudge, row_judge_clear)

bool row_is_surely_data(const RowJudge *judge, const CsvRow *row);
/* Also true for a sparse or a damaged row. */
bool row_may_be_data(const RowJudge *judge, size_t index);
/* Whether it has text where the model has values. */
bool row_has_words(const RowJudge *judge, const CsvRow *row);

bool row_can_be_names(const RowJudge *judge, const CsvRow *row);
bool row_is_units(const RowJudge *judge, const CsvRow *row);
bool row_is_radixes(const RowJudge *judge, const CsvRow *row);
/* Units, radixes, or a full row of names. */
bool row_is_heading(const RowJudge *judge, const CsvRow *row);
