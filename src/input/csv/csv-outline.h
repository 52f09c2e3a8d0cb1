/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds where a table's data starts, how wide it is, and which rows above describe its columns. */
#pragma once

#include "input/csv/csv-table.h"

/* Some oscilloscopes put settings beside the data: a name, a value, and a unit or nothing. */
enum { SIDE_SETTING_COLUMNS = 3 };

typedef struct {
	const CsvTable *table;
	size_t first_data_row;
	size_t width;
	const CsvRow *names, *units, *radixes; /* any may be NULL */
	const CsvRow *side_row; /* if set, its "Record Length" cells start blocks of settings */
	bool names_look_like_data;
	/* A first row that is only the end of one, as in a serial log; or NULL. */
	const CsvRow *fragment;
} CsvOutline;

bool csv_outline_find(const CsvTable *table, const CsvDialect *dialect, const CsvOptions *options,
                      CsvOutline *outline, GError **error);

bool csv_outline_starts_settings(const CsvOutline *outline, size_t column);
bool csv_outline_is_setting(const CsvOutline *outline, size_t column);
