/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-table.h"

static void split_comment(const CsvDialect *dialect, const CsvRecord *comment, GArray *cells)
{
	CsvDialect plain = *dialect;
	CsvRecord ignored;

	plain.has_hash_comments = false;
	plain.comment_leader[0] = '\0';
	plain.unsplit_cells = 0;
	csv_record_split(&plain, comment->comment, comment->end, true, cells, &ignored);
}

CsvTable *csv_table_new(const CsvWindow *window, const CsvDialect *dialect)
{
	CsvTable *table = g_new0(CsvTable, 1);
	const char *end = window->text + window->size;
	uint64_t line = window->first_line;
	CsvRecord record;

	table->rows = g_array_new(FALSE, FALSE, sizeof(CsvRow));
	table->cells = g_array_new(FALSE, FALSE, sizeof(Cell));
	for (const char *at = window->text; at < end; at = record.next, line += record.lines) {
		size_t first_cell = table->cells->len;

		if (csv_record_split(dialect, at, end, window->is_whole_file, table->cells,
		                     &record) != RECORD_COMPLETE)
			break;
		if (record.comment)
			split_comment(dialect, &record, table->cells);

		CsvRow row = { at,
			       record.end,
			       line,
			       first_cell,
			       table->cells->len - first_cell,
			       record.comment };

		if (row.cell_count)
			g_array_append_val(table->rows, row);
	}
	return table;
}

void csv_table_free(CsvTable *table)
{
	if (!table)
		return;
	g_array_unref(table->rows);
	g_array_unref(table->cells);
	g_free(table->traits);
	g_free(table);
}

void csv_table_classify(CsvTable *table, NumberStyle style)
{
	table->traits = g_renew(uint16_t, table->traits, table->cells->len);
	for (guint i = 0; i < table->cells->len; i++)
		table->traits[i] =
			(uint16_t)cell_traits(g_array_index(table->cells, Cell, i), style);
}
