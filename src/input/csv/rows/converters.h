/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Converts one column of a block, with a loop for each kind of column. */
#pragma once

#include "input/csv/rows/block.h"

/*
 * Moves the block's cursors past the column, or past several of 0 and 1, and returns how many. At a
 * row that it must leave to the slow path, it shortens the block.
 */
size_t convert_column(ColumnReader *reader);
