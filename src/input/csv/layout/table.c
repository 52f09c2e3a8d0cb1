/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/layout/table.h"

void table_split(Table *table)
{
	const char *end = table->head.text + table->head.size;
	CsvDialect in_comments = { table->dialect.separator, .comment_leader = "" };
	TableRow row = { .start = table->head.text, .line = table->head.first_line };
	RowExtent ignored;

	g_array_set_size(table->rows, 0);
	g_array_set_size(table->comments, 0);
	g_array_set_size(table->cells, 0);
	while (row.start < end &&
	       csv_split_row(&table->dialect, row.start, end, table->head.is_whole_file,
	                     table->cells, &row.extent)) {
		if (row.extent.comment)
			csv_split_row(&in_comments, row.extent.comment, row.extent.end, true,
			              table->cells, &ignored);
		row.cell_count = table->cells->len - row.first_cell;
		if (row.cell_count)
			g_array_append_val(row.extent.comment ? table->comments : table->rows, row);
		row.start = row.extent.next;
		row.line += row.extent.lines;
		row.first_cell = table->cells->len;
	}
}

Table *table_new(const FileHead *head, const CsvDialect *dialect)
{
	Table *table = g_memdup2(&(Table){ *head, .dialect = *dialect }, sizeof(Table));

	table->rows = g_array_sized_new(FALSE, FALSE, sizeof(TableRow), 1);
	table->comments = g_array_new(FALSE, FALSE, sizeof(TableRow));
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

void table_classify(Table *table)
{
	table->traits = g_new(uint16_t, table->cells->len);
	for (guint i = 0; i < table->cells->len; i++)
		table->traits[i] = (uint16_t)cell_traits(g_array_index(table->cells, Cell, i),
		                                         table->dialect.numbers);
}
