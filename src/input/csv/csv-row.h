/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns the cells of one row into a run, whatever they hold, or says what is wrong with them. */
#pragma once

#include "input/csv/csv-layout.h"
#include "input/stages/run-batch.h"

typedef struct {
	CsvLayout *layout;
	RunBatch batch;
	uint64_t line;
	uint64_t marks;
	GArray *bus_words;
	struct {
		bool unknown, missing, infinite, no_values, too_wide;
	} said;
} CsvRowReader;

void csv_row_reader_init(CsvRowReader *reader, CsvLayout *layout, RunSink sink);
void csv_row_reader_clear(CsvRowReader *reader);

bool csv_row_read(CsvRowReader *reader, const Cell *cells, size_t count, GError **error);

/* Says what can be said only after the last row. */
void csv_row_reader_end(const CsvRowReader *reader);

/* A missing value leaves the level as it is. */
static inline bool csv_threshold_level(CsvColumn *column, float value)
{
	float middle = (column->falls_below + column->rises_above) / 2;
	bool level = column->level ? !(value < column->falls_below) : value > column->rises_above;

	column->held_back = level != column->level
	                            ? 0
	                            : column->held_back + (level ? value < middle : value > middle);
	column->level = level;
	return level;
}
