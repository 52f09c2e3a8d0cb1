/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds where a table's data starts, how wide it is, and which rows above describe its columns. */
#pragma once

#include "input/csv/csv-options.h"
#include "input/csv/layout/table.h"

typedef struct {
	const Table *table;
	const TableRow *data; /* its first row */
	size_t width;
	const TableRow *names, *units, *radixes, *bus_widths; /* any may be NULL */
	bool names_look_like_data;
	const TableRow *skipped;      /* a row of values above the data; or NULL */
	const TableRow *settings_end; /* the rows before it may hold settings */
} Outline;

bool outline_find(const Table *table, const CsvOptions *options, Outline *outline, GError **error);

/* Gives notices of what was guessed or skipped. Fails if commas can be read in two ways. */
bool outline_tell_doubts(const Outline *outline, const CsvOptions *options, GError **error);
