/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The options of the CSV input. */
#pragma once

#include "base/options.h"
#include "input/csv/cells/time-of-day.h"

extern const OptionSpec csv_option_specs[];

enum { CSV_MAX_BUS_WIDTH = 1 << 16 };

typedef enum { HEADER_AUTO, HEADER_PRESENT, HEADER_ABSENT } HeaderChoice;

/* One item of column_formats. */
typedef struct {
	uint64_t count; /* 0: all remaining columns */
	char kind;      /* one of - l b o x d a t */
	unsigned radix; /* of a bus */
	unsigned size;  /* bits, or an analog column's digits */
} ColumnFormat;

/* Texts live as long as the Options. NULL means "work it out". */
typedef struct {
	GArray *formats;         /* ColumnFormat; or NULL. The caller frees it. */
	uint64_t needed_columns; /* for those */
	const char *separator, *comment_leader, *time_unit;
	char decimal_mark; /* or 0 */
	HeaderChoice header;
	DateOrder date_order;
	uint64_t start_line, samplerate;
} CsvOptions;

bool csv_options_read(const Options *options, CsvOptions *read, GError **error);

/* The format that the user gave a column, counted from 0. Its kind is 0 if none is given. */
ColumnFormat csv_options_format(const CsvOptions *options, size_t column);
