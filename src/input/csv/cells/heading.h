/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a column's name says: "Time (ms)", "CH1V", "V(out)", "data[7:0]", "D15-D8", "Data[Hex]". */
#pragma once

#include "input/csv/cells/cell.h"
#include "input/numbers/units.h"
#include "input/stages/selection.h"

/* What the file says that a column is. The column's cells may still overrule it. */
typedef enum {
	HINT_NONE,
	HINT_TIME,
	HINT_MAYBE_TIME, /* as "t" */
	HINT_INDEX,
	HINT_TIME_UNIT, /* as "millis" or "fs", which is no unit unless the column is a time */
	HINT_TIME_WORD, /* as "pulse_ms" or "Time A", which is a time only if it always rises */
	HINT_TRIGGER,   /* a signal that may also mark the trigger */
	HINT_MARK,      /* marks the trigger, and is no signal */
	HINT_LOGIC,
	HINT_BUS,
	HINT_ANALOG,
	HINT_TEXT,
} ColumnHint;

typedef struct {
	char *full_name; /* as written; NULL if the column has none */
	char *name;      /* without a unit or a range */
	ColumnHint hint;
	Unit unit;
	bool unit_is_doubtful; /* "RX (A)" may be a port, and no current */

	unsigned radix, width; /* of a bus; 0 if they are not stated */
	BitNumbering numbering;
	bool lists_bit_0_first; /* as "D0-D7" does */
} Heading;

/* An empty cell gives a heading with no name. */
Heading heading_read(Cell cell);
void heading_clear(Heading *heading);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Heading, heading_clear)

/* Whether a name has one of the hints from HINT_TIME to `weakest`. */
bool cell_has_hint(Cell name, ColumnHint weakest);

/* Sets the unit from a setting's value such as "V" or "CH1:V", unless it has one. */
void heading_take_unit(Heading *heading, Cell value);

/* The base that a word such as "HEX" or "unsigned" names; or 0. */
unsigned heading_radix_of(Cell word);
