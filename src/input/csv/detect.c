/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/detect.h"

#include "base/log.h"
#include "base/si.h"
#include "input/csv/columns/steps.h"
#include "input/csv/layout/dialect.h"
#include "input/csv/layout/settings.h"
#include "input/csv/vendors/vendors.h"

static bool check_head(const FileHead *head, const Vendor *vendor, const CsvOptions *options,
                       GError **error)
{
	Cell line =
		cell_between(head->text, csv_find_line_end(head->text, head->text + head->size));

	if (line.size > CSV_MAX_ROW_BYTES)
		return fail_at(error, head->first_line,
		               "the row is longer than the limit of %d bytes", CSV_MAX_ROW_BYTES);
	if (vendor->refusal && !options->formats)
		return fail(error, ERROR_DATA, "the file holds no samples: it is %s",
		            vendor->refusal);
	/* Further in, a zero byte is damage, and the rows before it are kept. */
	return !memchr(line.text, 0, line.size) || fail_at(error, head->first_line,
	                                                   "a zero byte: the file is not text, or "
	                                                   "is UTF-16 without its byte order mark");
}

static Table *split_head(const FileHead *head, const Vendor *vendor, const CsvOptions *options)
{
	Table *table = dialect_choose_separator(head, options);

	if (vendor->prepare)
		vendor->prepare(table);
	return table;
}

static bool has_given_columns(const Outline *outline, const CsvOptions *options, GError **error)
{
	uint64_t needed = options->formats ? csv_options_columns_needed(options) : 0;

	return needed <= outline->width ||
	       fail_at(error, outline->data->line,
	               "the options ask for %" PRIu64 " columns, but the rows have %zu", needed,
	               outline->width);
}

static Schema *schema_of(const Outline *outline, const CsvOptions *options)
{
	const Table *table = outline->table;
	const TableRow *above = outline->data > table_row(table, 0) ? outline->data - 1 : NULL;
	Schema *schema = g_new(Schema, 1);

	*schema = (Schema){ options,
		            outline,
		            .dialect = table->dialect,
		            .axis.stated_rate = settings_stated_rate(table, outline->settings_end),

		            .data = above ? above->extent.next : table->head.text,
		            .data_line = above ? above->line + above->extent.lines
		                               : table->head.first_line,
		            .rows_in_head = (size_t)(table_end(table) - outline->data),
		            .line_end = outline->data->extent.next[-1] == '\r' ? '\r' : '\n' };
	columns_describe(schema);
	return schema;
}

Schema *csv_detect(const FileHead *head, const CsvOptions *options, Pipeline *pipeline,
                   GError **error)
{
	const Vendor *vendor = vendor_of(head);
	Outline outline;

	if (!check_head(head, vendor, options, error))
		return NULL;

	g_autoptr(Table) table = split_head(head, vendor, options);

	if (!dialect_choose_marks(table, options, true, error) ||
	    !outline_find(table, options, &outline, error) ||
	    !outline_tell_doubts(&outline, options, error) ||
	    !has_given_columns(&outline, options, error))
		return NULL;

	g_autoptr(Schema) schema = schema_of(&outline, options);
	double rate = schema->axis.stated_rate;

	if (vendor->describe)
		vendor->describe(schema);
	if (!columns_choose_times(schema, error) || !columns_decide_kinds(schema, error) ||
	    !columns_declare_channels(schema, pipeline, error))
		return NULL;
	log_info("CSV layout: %s vendor, separator %s, decimal mark '%c', data from line %" PRIu64
	         ", stated rate %s",
	         vendor->name, excerpt_of(schema->dialect.separator).text,
	         schema->dialect.numbers.decimal_mark, outline.data->line,
	         rate > 0 ? si(rate, "Hz").text : "none");
	schema_log_columns(schema);
	schema->outline = NULL;
	return g_steal_pointer(&schema);
}

size_t csv_count_rows(const FileHead *head, const CsvOptions *options, size_t *columns)
{
	g_autoptr(Table) table = split_head(head, vendor_of(head), options);
	Outline outline;
	size_t rows = 0;

	if (!dialect_choose_marks(table, options, false, NULL) ||
	    !outline_find(table, options, &outline, NULL))
		return 0;
	for (const TableRow *row = outline.data; row < table_end(table); row++)
		rows += row->cell_count == outline.width;
	*columns = outline.width;
	return rows;
}
