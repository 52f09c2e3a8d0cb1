/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a file says about each column: its name, its unit, and whether it is a bus or the time. */
#pragma once

#include "input/csv/csv-profile.h"
#include "input/csv/csv-vendors.h"
#include "input/stages/selection.h"

typedef enum {
	HINT_NONE,
	HINT_LOGIC,
	HINT_ANALOG,
	HINT_TIME,
	HINT_MAYBE_TIME,
	HINT_INDEX,
	HINT_INNER_INDEX, /* it starts again with each window of a capture */
	HINT_TRIGGER,
	HINT_TEXT
} ColumnHint;

typedef struct {
	char *full_name; /* as written; NULL if the column has none */
	char *name;      /* without a unit or a range */
	Unit unit;
	bool unit_is_doubtful; /* "RX (A)" may be a port, and no current */
	bool is_setting;       /* no data at all */
	ColumnHint hint;
	unsigned radix;     /* 0 if it is not stated */
	unsigned bus_width; /* likewise */
	BitNumbering numbering;
	ColumnProfile profile;
} ColumnHeading;

/* One for each of the outline's columns. */
GArray *csv_headings_read(const CsvOutline *outline, const CsvDialect *dialect,
                          const CsvVendor *vendor, double stated_rate);
