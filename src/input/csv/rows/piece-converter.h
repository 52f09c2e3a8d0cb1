/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Converts a piece of text a block at a time, up to the first row that needs the slow path. */
#pragma once

#include "input/csv/rows/block.h"

void convert_piece(Block *block, Piece *piece);
