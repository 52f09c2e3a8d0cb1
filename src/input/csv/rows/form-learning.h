/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Learns the forms of a column's cells, from those that no known form fits. */
#pragma once

#include "input/csv/rows/block.h"

/* Returns the start of the next cell, or NULL if this one needs the slow path. */
const char *forms_read_and_learn(ColumnReader *reader, const char *at, uint64_t *row);

/* Looks in the block's first row for adjoining columns of 0 and 1. Returns whether there are any.
 */
bool forms_learn_run(ColumnReader *reader);
