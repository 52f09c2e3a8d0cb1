/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a column's name says: "Time (ms)", "CH1V", "V(out)", "data[7:0]", "D15-D8", "Data[Hex]". */
#pragma once

#include "input/csv/csv-heading.h"

/* Sets the rest of the heading from its full name. */
void csv_name_interpret(ColumnHeading *heading);

/* The base that a word such as "HEX" or "unsigned" names; or 0. */
unsigned csv_radix_of(Cell word);
