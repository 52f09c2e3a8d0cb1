/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Works out the layout of a table: first its dialect (dialect.c), then its outline (outline.c). */
#pragma once

#include "input/csv/layout/row-judge.h"

/* Returns the head as a table, split at the likeliest separator. */
Table *dialect_choose_separator(const FileHead *head, const CsvOptions *options);

/* Settles what commas and points mean, and classifies the table. */
void dialect_choose_marks(Table *table);

/* Where the data starts, how wide it is, and which rows above describe its columns. */
typedef struct {
	Table *table;
	const Row *data; /* its first row */
	size_t width;
	bool has_row_numbers;  /* as R and pandas write them, with no place among the names */
	bool has_empty_places; /* for further columns */
	const Row *names, *units, *radixes, *bus_widths; /* any may be NULL */
	const Row *first_name; /* has only the first column's, as pandas writes it; or NULL */
	const Row *doubtful;   /* could be a heading or the first data; or NULL */
	const Row *skipped;    /* a row of values above the data; or NULL */
} Outline;

bool outline_find(Table *table, Outline *outline, GError **error);

/* A step of that: cuts the rows above the data again, where that makes them fit its columns. */
void outline_align_headings(Outline *outline, const RowJudge *judge);

/* The next step: finds the headings above the data, and takes any from its first rows. */
void outline_find_headings(Outline *outline, const RowJudge *judge);

/* These give notices of what was guessed or skipped, and fail where a guess would be too bold. */
bool dialect_tell_doubts(const Table *table, GError **error);
bool outline_tell_doubts(const Outline *outline, GError **error);
