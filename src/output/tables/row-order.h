/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Merges the rows of several lanes by their starts. Within a lane they keep their order. */
#pragma once

#include "protocols/transaction.h"

typedef struct RowOrder RowOrder;
typedef void RowSink(void *data, size_t lane, const Transaction *row);

RowOrder *row_order_new(size_t lanes, RowSink *sink, void *data);
void row_order_free(RowOrder *order);

/* Passes the row on, or keeps a copy. `now` is a time on any clock. */
void row_order_add(RowOrder *order, size_t lane, const Transaction *row, int64_t now);

/* Says that no further row of this lane starts before this sample. At first that is 0. */
void row_order_promise(RowOrder *order, size_t lane, uint64_t next_start);

/*
 * Passes on the rows that no earlier one can follow. It stops waiting for such a one where a row
 * has been added by the time `overdue`, or where the rows take too much memory.
 */
void row_order_release(RowOrder *order, int64_t overdue);
