/* SPDX-License-Identifier: GPL-3.0-or-later */
/* All that is needed to read a file's rows. Detection fills it in, step by step. */
#pragma once

#include "base/log.h"
#include "input/csv/cells/heading.h"
#include "input/csv/columns/profile.h"
#include "input/csv/time/time-axis.h"
#include "input/stages/pipeline.h"

typedef enum {
	COLUMN_UNDECIDED,
	COLUMN_IGNORED,
	COLUMN_EMPTY, /* so far; a value further on is an error */
	COLUMN_DATE,  /* of the time of day in the next column */
	COLUMN_TIME,
	COLUMN_LOGIC,
	COLUMN_MARK, /* the trigger's, and no channel */
	COLUMN_BUS,
	COLUMN_ANALOG,
} ColumnKind;

typedef struct {
	Heading heading; /* its unit, radix and width become those that the column is read with */
	Profile profile; /* its cells are in the head's text */
	size_t index;
	ColumnFormat format; /* its kind is 0 unless the options give one */
	ColumnKind kind;
	size_t first_number; /* of its channels, which is their name if the column has none */
	size_t position;   /* a bit of the state, an analog value's byte in it, or a time's clock */
	const Pick *picks; /* the bits of a bus that become channels, from `position` on */
	size_t pick_count;
} Column;

typedef struct {
	const CsvOptions *options;
	Outline outline; /* it and its table, which the schema owns, serve the detection */
	CsvDialect dialect;
	Column *columns, *end;
	size_t width;
	GArray *picks;
	TimeAxis axis;
	const Column *trigger; /* marks the trigger where it rises; or NULL */

	const Column *milliseconds; /* of the time of day in the column before it; or NULL */

	bool has_open_column; /* the rows after the head may show what it holds */
	const char *vendor_name;
	bool is_our_export;   /* its names stay as they are, and a missing level is low */
	const char *next_run; /* what a line starts with that begins another run; or NULL */

	Cell names, units; /* their lines, in the head's text; or empty */
	const char *data;  /* in the head's text, after the last heading */
	uint64_t data_line;
	bool doubles_line_ends; /* as CR CR LF, so that a blank line is no row */
	char line_end;          /* the last byte of one */
} Schema;

void schema_free(Schema *schema);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Schema, schema_free)

/* The steps that fill it in, in their order. Each has a file of its own. */

/* Gathers what the file says about each column: in its headings, its settings and its cells. */
void columns_describe(Schema *schema);

/* Finds the columns that place the rows, which are times or else an index, and sets up clocks. */
bool columns_choose_times(Schema *schema, GError **error);

/* Decides which of the others are logic, buses or analog, and in which base a bus is written. */
bool columns_decide_kinds(Schema *schema, GError **error);

/* Ignores the columns that are not chosen, places the others in the state, and declares them. */
bool columns_declare_channels(Schema *schema, Pipeline *pipeline, GError **error);

/* After the first step: whether times come first, and some column is open or low so far. */
bool columns_have_times_but_little_else(const Schema *schema);

/* NULL if it has none. What looks like a unit or a range, but is none, is part of it. */
const char *column_name(const Column *column);

/* For a message: "column 2 'CH1'". */
typedef struct {
	char text[sizeof(Excerpt) + 32];
} ColumnTitle;

ColumnTitle column_title(const Column *column);

/* A notice that starts with the column's title. */
#define column_notice(column, format, ...)                                                         \
	log_notice("%s " format, column_title(column).text, ##__VA_ARGS__)

/* Describes the layout and the columns at log level 3. */
void schema_log(const Schema *schema);
