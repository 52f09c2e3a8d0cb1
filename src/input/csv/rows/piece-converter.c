/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/rows/piece-converter.h"

#include <math.h>

#include "input/csv/rows/converters.h"
#include "input/csv/rows/value.h"

static size_t find_lines(Block *block, const char *at, const char *end, size_t most)
{
	uint8_t line_end = (uint8_t)block->schema->line_end;
	size_t count = 0;

	for (block->cursors[0] = at; count < most && at < end; at += SCAN_BYTES) {
		uint64_t ends = 0;

#pragma GCC unroll 4
		for (size_t i = 0; i < SCAN_BYTES; i += sizeof(Bytes))
			ends |= bytes_top_bits((Bytes)(bytes_load(at + i) == line_end)) << i;
		for (ends &= low_bits((size_t)(end - at)); ends; ends &= ends - 1) {
			block->line_ends[count] = at + __builtin_ctzll(ends);
			block->cursors[++count] = at + __builtin_ctzll(ends) + 1;
		}
	}
	return MIN(count, most);
}

static void skip_column(Block *block, ColumnKind kind)
{
	Cell cell;

	for (size_t i = 0; i < block->count; i++) {
		block->cursors[i] = block_find_cell(block, block->cursors[i], &cell);
		if (!block->cursors[i] || (cell.size && kind == COLUMN_EMPTY))
			block->count = i;
	}
}

/* Shortens the block at a row that has more than padding left, or has no value at all. */
static void check_rows(Block *block)
{
	const Schema *schema = block->schema;
	const SampleShape *shape = &schema->axis.shape;
	bool may_be_empty = (!schema->axis.clock_count || schema->axis.is_padded) &&
	                    !shape->logic_channels &&
	                    block->piece->told_remarks & REMARK_MISSING_VALUE;

	if (!may_be_empty && schema->line_end == '\n' &&
	    !memcmp(block->cursors, block->line_ends, block->count * sizeof(*block->cursors)))
		return;
	for (size_t i = 0; i < block->count; i++) {
		const uint64_t *state = block->rows + i * block->row_words + RUN_STATE;
		const char *at = block->cursors[i];
		bool is_empty = may_be_empty;

		for (size_t channel = 0; is_empty && channel < shape->analog_channels; channel++)
			is_empty = isnan(state_analog(state, shape_analog_offset(shape, channel)));
		while (*at == ' ' || *at == *schema->dialect.separator)
			at++;
		if (is_empty || at + (at[0] == '\r' && at[1] == '\n') != block->line_ends[i])
			block->count = i;
	}
}

static void convert_block(Block *block)
{
	memcpy(block->rows, block->blank_rows, block->count * block->row_words * sizeof(uint64_t));
	for (size_t i = 0; i < block->schema->width && block->count; i++) {
		const Column *column = &block->schema->columns[i];

		/* The slow path starts each clock, and a date is read with its time. */
		if (column->kind == COLUMN_TIME &&
		    !block->piece->clocks[column->position].first_step)
			block->count = 0;
		else if (column->kind >= COLUMN_TIME)
			i += convert_column(&block->columns[i]) - 1;
		else if (column->kind != COLUMN_DATE)
			skip_column(block, column->kind);
	}
	check_rows(block);
}

void convert_piece(Block *block, Piece *piece)
{
	block->piece = piece;
	piece->stop = piece->start;
	piece->count = 0;
	for (bool goes_on = piece->end - piece->start <= CSV_MAX_ROW_BYTES; goes_on;) {
		size_t most = MIN(block->next_rows, piece->room - piece->count);
		size_t lines = block->count = find_lines(block, piece->stop, piece->end, most);

		block->rows = piece->rows + piece->count * block->row_words;
		convert_block(block);
		goes_on = lines && block->count == lines;
		block->next_rows =
			block->count < lines ? 1 : MIN(2 * block->next_rows, block->most_rows);
		piece->count += block->count;
		piece->stop = block->count ? block->line_ends[block->count - 1] + 1 : piece->stop;
	}
}
