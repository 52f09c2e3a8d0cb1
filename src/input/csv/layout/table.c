/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/layout/table.h"

/* A late row that shows something new is taken with the rows after it, up to this number. */
enum { LATE_ROWS_IN_A_ROW = 16 };

/* Moves `row` on to the next. Fails if the text ends first. */
static bool add_row(Table *table, Row *row, const char *end, bool is_last)
{
	CsvDialect in_comments = { table->dialect.separator, .comment_leader = "",
		                   .log_separator = "" };
	RowExtent ignored;

	row->first_cell = table->cells->len;
	if (row->start == end ||
	    !csv_split_row(&table->dialect, row->start, end, is_last, table->cells, &row->extent))
		return false;
	if (row->extent.comment)
		csv_split_row(&in_comments, row->extent.comment, row->extent.end, true,
		              table->cells, &ignored);
	row->cell_count = table->cells->len - row->first_cell;
	/* A comment is as wide as its text. */
	row->extent.width = MAX(row->extent.width, row->cell_count);
	if (row->cell_count)
		g_array_append_val(row->extent.comment ? table->comments : table->rows, *row);
	row->start = row->extent.next;
	row->line += row->extent.lines;
	return true;
}

/* Adds the rows in which a column first has a bit, another digit, a hex letter, or other text. */
static void add_late_rows(Table *table, Row row, const char *end)
{
	g_autofree uint8_t *seen = g_malloc0(UINT16_MAX + 1);
	char separator = *table->dialect.separator;
	size_t most_cells = 2 * (size_t)table->cells->len, wanted = 0;
	uint8_t sorts[UINT8_MAX + 1] = { 0 };

	for (int i = '!'; i <= UINT8_MAX; i++)
		sorts[i] = 1 << (g_ascii_isxdigit(i) + g_ascii_isdigit(i) + (i == '0' || i == '1'));
	sorts[(uint8_t)separator] = sorts['"'] = 0;
	while (row.start < end && table->cells->len < most_cells) {
		const char *at = row.start;
		bool is_quoted = false;

		for (uint16_t column = 0;; at++) {
			uint8_t now = seen[column];

			for (uint8_t sort; at < end && (sort = sorts[(uint8_t)*at]); at++)
				now |= sort;
			if (now != seen[column] && *row.start != '#') {
				seen[column] = now;
				wanted = LATE_ROWS_IN_A_ROW;
			}
			if (at == end || is_line_end(*at))
				break;
			is_quoted ^= *at == '"';
			column += *at == separator && !is_quoted && (*at != ' ' || at[-1] != ' ');
		}
		if (!wanted)
			row = (Row){ table, csv_skip_line_end(at, end), .line = row.line + 1 };
		else if (!add_row(table, &row, end, table->head.is_whole_file))
			return;
		wanted -= wanted > 0;
	}
}

void table_split(Table *table)
{
	const FileHead *head = &table->head;
	const char *end = head->text + head->size;
	Row row = { table, head->text, .line = head->first_line };

	g_array_set_size(table->rows, 0);
	g_array_set_size(table->comments, 0);
	g_array_set_size(table->cells, 0);
	while (add_row(table, &row, end, head->is_whole_file && !head->late_size))
		;

	size_t head_rows = table->rows->len;

	add_late_rows(table, row, end + head->late_size);
	table->first = &g_array_index(table->rows, Row, 0);
	table->end = table->first + head_rows;
	table->late_end = table->first + table->rows->len;
}

Table *table_new(const FileHead *head, const CsvOptions *options, const CsvDialect *dialect)
{
	Table *table = g_memdup2(&(Table){ *head, options, .dialect = *dialect }, sizeof(Table));

	table->rows = g_array_sized_new(FALSE, FALSE, sizeof(Row), 1);
	table->comments = g_array_new(FALSE, FALSE, sizeof(Row));
	table->cells = g_array_new(FALSE, FALSE, sizeof(Cell));
	table_split(table);
	return table;
}

void table_free(Table *table)
{
	if (!table)
		return;
	g_array_unref(table->rows);
	g_array_unref(table->comments);
	g_array_unref(table->cells);
	g_free(table->traits);
	g_free(table->is_side_column);
	g_free(table);
}

static void classify_from(Table *table, size_t first_cell)
{
	table->traits = g_renew(uint16_t, table->traits, table->cells->len);
	for (size_t i = first_cell; i < table->cells->len; i++)
		table->traits[i] = (uint16_t)cell_traits(g_array_index(table->cells, Cell, i),
		                                         table->dialect.numbers);
}

void table_classify(Table *table)
{
	classify_from(table, 0);
}

void table_replace_cells(Table *table, const Row *row, const GArray *cells)
{
	Row *own = (Row *)row;

	own->first_cell = table->cells->len;
	own->cell_count = own->extent.width = cells->len;
	g_array_append_vals(table->cells, cells->data, cells->len);
	classify_from(table, own->first_cell);
}

const Row *table_comment_above(const Row *row)
{
	const Table *table = row->table;

	for (guint i = table->comments->len; i--;) {
		const Row *comment = &g_array_index(table->comments, Row, i);

		if (comment->start < row->start)
			return row == table->first || comment->start > row[-1].start ? comment
			                                                             : NULL;
	}
	return NULL;
}

Cell row_any_cell(const Row *row, size_t column)
{
	if (!row || column >= row->cell_count)
		return EMPTY_CELL;
	return g_array_index(row->table->cells, Cell, row->first_cell + column);
}

Cell row_cell(const Row *row, size_t column)
{
	Cell cell = row_any_cell(row, column);
	const bool *is_side_column = cell.size ? row->table->is_side_column : NULL;

	return is_side_column && is_side_column[column] ? EMPTY_CELL : cell;
}

unsigned row_traits(const Row *row, size_t column)
{
	return row_cell(row, column).size ? row->table->traits[row->first_cell + column]
	                                  : TRAIT_EMPTY;
}

bool column_is_always(const Row *row, size_t column, unsigned wanted, unsigned unwanted)
{
	for (const Row *end = row->table->end; ++row < end;)
		if (!(row_traits(row, column) & wanted) || row_traits(row, column) & unwanted)
			return false;
	return true;
}
