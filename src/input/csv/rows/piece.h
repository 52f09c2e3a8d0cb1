/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Some whole lines of a table's text, and the rows that one thread makes of them. */
#pragma once

#include "base/workers.h"
#include "input/csv/time/clock.h"

typedef struct {
	Job job;
	const char *start, *end;
	unsigned told_remarks; /* a cell with another Remark stops the conversion */
	CsvClock *clocks;      /* copies, which follow the rows */
	uint64_t *rows;        /* with a spare word after them */
	size_t room, count;
	const char *stop; /* after the last row that was converted */
} Piece;
