/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Works out the layout of a table: first its dialect (dialect.c), then its outline (outline.c). */
#pragma once

#include "input/csv/csv-options.h"
#include "input/csv/layout/table.h"

/* Returns the head as a table, split at the likeliest separator. */
Table *dialect_choose_separator(const FileHead *head, const CsvOptions *options);

/*
 * Settles what commas and points mean, and classifies the table. With `tells_doubts`, it gives a
 * notice or fails where the table leaves that open.
 */
bool dialect_choose_marks(Table *table, const CsvOptions *options, bool tells_doubts,
                          GError **error);

/* Where the data starts, how wide it is, and which rows above describe its columns. */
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

/* Gives notices of what was guessed or skipped. Fails if commas or options do not fit. */
bool outline_tell_doubts(const Outline *outline, const CsvOptions *options, GError **error);
