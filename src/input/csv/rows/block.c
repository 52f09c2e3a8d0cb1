/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/rows/block.h"

#include <math.h>

#include "input/csv/rows/value.h"

/* A block's text and rows stay in the first-level cache, unless the table is very wide. */
enum { BLOCK_CELLS = 2048, MIN_BLOCK_ROWS = 16 };

/* The columns share the forms, and each needs at least two. */
enum { ALL_FORMS = 1 << 15, MAX_COLUMN_FORMS = 256 };

Block *block_new(const Schema *schema)
{
	const CsvDialect *dialect = &schema->dialect;
	uint8_t separator = (uint8_t)*dialect->separator,
		leader = (uint8_t)*dialect->comment_leader;
	size_t share = MIN(MAX_COLUMN_FORMS, ALL_FORMS / schema->width);

	if (share < 2 || dialect->separator[1] || !strchr(",;\t| ", separator) ||
	    *dialect->log_separator || dialect->has_brackets || dialect->milliseconds_column ||
	    schema->milliseconds || !strchr(";#/%!*'$&<>@\\^~", leader))
		return NULL;

	size_t slots = (size_t)1 << (g_bit_storage(share) - 1);
	Form *forms = g_new0(Form, slots * schema->width);
	Block *block = g_new0(Block, 1);

	block->schema = schema;
	block->columns = g_new0(ColumnReader, schema->width);
	for (size_t i = 0; i < schema->width; i++, forms += slots) {
		const Column *column = &schema->columns[i];
		unsigned radix = column->kind == COLUMN_BUS ? column->heading.radix : 10;

		block->columns[i] = (ColumnReader){ block, column, .radix = radix };
		block->columns[i].table =
			(FormTable){ forms, slots - 1, .vectors = 1, .latest = forms };
	}
	block->ends_cell['\n'] = block->ends_cell['\r'] = block->ends_cell['"'] = true;
	block->ends_cell['\t'] = separator == ' ';
	block->ends_cell[leader] = block->ends_cell[separator] = true;
	block->row_words = axis_row_words(&schema->axis);
	block->most_rows = CLAMP(BLOCK_CELLS / schema->width, MIN_BLOCK_ROWS, BLOCK_ROWS);
	block->next_rows = 1;
	block->blank_rows = g_new0(uint64_t, block->most_rows * block->row_words);
	for (size_t i = 0; i < block->most_rows; i++)
		block->blank_rows[i * block->row_words + RUN_LENGTH] = 1;
	return block;
}

void block_free(Block *block)
{
	g_free(block->columns->table.forms);
	g_free(block->columns);
	g_free(block->blank_rows);
	g_free(block);
}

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

const char *block_find_cell(const Block *block, const char *at, Cell *cell)
{
	char separator = *block->schema->dialect.separator;

	while (*at == ' ')
		at++;
	*cell = (Cell){ at + (*at == '"'), 0, *at == '"' };
	/* A comment may start here, or a quote may follow a tab. */
	if (*at == '#' || (*at == '\t' && separator != '\t'))
		return NULL;
	at = cell->text + leading_digits(load_word(cell->text));
	while (cell->is_quoted ? *at != '"' && !is_line_end(*at) : !block->ends_cell[(uint8_t)*at])
		at++;
	cell->size = (size_t)(at - cell->text);
	if (cell->is_quoted && *at++ != '"')
		return NULL;
	while (*at == ' ' && separator != ' ')
		at++;
	return *at == separator ? at + 1 : is_line_end(*at) ? at : NULL;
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

void block_convert_piece(Block *block, Piece *piece)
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
