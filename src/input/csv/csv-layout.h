/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How to read a CSV file's rows. */
#pragma once

#include "input/csv/csv-clock.h"
#include "input/csv/csv-vendors.h"
#include "input/stages/channel-plan.h"
#include "input/stages/selection.h"

typedef enum {
	COLUMN_IGNORED,
	COLUMN_EMPTY, /* so far; a value in it is an error */
	COLUMN_TIME,
	COLUMN_LOGIC,
	COLUMN_BUS,
	COLUMN_ANALOG,
	COLUMN_THRESHOLD, /* analog in the file, logic for the client */
	COLUMN_TRIGGER,
} ColumnKind;

typedef struct {
	ColumnKind kind;
	char *name;      /* or NULL */
	char *label;     /* what each cell starts with; or NULL */
	size_t position; /* in the state: a bit, or an analog column's byte */
	bool marks_trigger;
	bool level; /* in the latest row, for a threshold or a trigger */

	/*
	 * A bus. Its channels are these picks of the layout's, one
	 * after the other from `position`.
	 */
	unsigned radix, width;
	BitNumbering numbering;
	size_t first_pick, pick_count;

	/* An analog column. */
	Unit unit;
	float falls_below, rises_above;
	uint64_t held_back; /* rows since the latest edge that only the hysteresis kept from making
	                       one */
} CsvColumn;

typedef struct {
	CsvDialect dialect;
	const CsvVendor *vendor;
	GArray *columns; /* CsvColumn */
	GArray *picks;   /* Pick */
	bool is_given;   /* by column_formats, which ignores further cells and surplus bits */
	bool has_time;
	bool has_date_column; /* just before the time column */
	CsvClock clock;
	double stated_rate; /* or 0 */
	SampleShape shape;
	size_t data_offset; /* in the window */
	uint64_t data_line;
} CsvLayout;

CsvLayout *csv_layout_new(void);
void csv_layout_free(CsvLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CsvLayout, csv_layout_free)

static inline CsvColumn *csv_layout_column(const CsvLayout *layout, size_t index)
{
	return &g_array_index(layout->columns, CsvColumn, index);
}

/* Whether its rows are samples of something continuous, and not a list of changes. */
bool csv_layout_is_analog(const CsvLayout *layout);

/* Describes it at log level 3. */
void csv_layout_log(const CsvLayout *layout);
