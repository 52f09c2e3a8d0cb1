/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One way to write a table's rows. */
#pragma once

#include "output/tables/table-plan.h"
#include "output/writer.h"

typedef struct {
	const Recording *recording;
	const TablePlan *plan;
	const Options *options;
	unsigned decimals; /* that make a time in seconds exact to the sample */
	/* Without a sample rate there are no times, and so there are always sample numbers. */
	bool has_seconds, has_sample_numbers;
} TableContext;

/* Each writes whole rows at a time, so that a file that is cut off ends with one. */
typedef struct RowFormat {
	/* Whether it can hold a protocol's rows, or with NULL annotations. NULL means all. */
	bool (*can_hold)(const Protocol *protocol);
	bool (*check)(const TableContext *table, GError **error); /* may be NULL */
	void (*write_head)(const TableContext *table);            /* may be NULL */
	/* The row's samples are true ones: gaps count. */
	void (*write_row)(const TableContext *table, size_t decoder, const Transaction *row);
	bool needs_rate;
} RowFormat;
