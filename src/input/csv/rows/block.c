/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/rows/block.h"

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
