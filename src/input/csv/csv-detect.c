/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-detect.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/log.h"
#include "input/csv/csv-channels.h"
#include "input/csv/csv-columns.h"
#include "input/csv/csv-dialect.h"
#include "input/csv/csv-settings.h"

static bool check_window(const CsvWindow *window, const CsvVendor *vendor,
                         const CsvOptions *options, GError **error)
{
	if (vendor->refusal && !options->formats)
		return fail(error, ERROR_DATA, "the file holds no samples: it is %s",
		            vendor->refusal);
	/* Further in, a zero byte is damage, and the rows before it are kept. */
	if (memchr(window->text, 0,
	           (size_t)(csv_find_line_end(window->text, window->text + window->size) -
	                    window->text)))
		return fail_at(error, window->first_line,
		               "a zero byte: the file is not text, or is UTF-16 without its byte "
		               "order mark");
	return true;
}

static bool has_given_columns(const CsvOutline *outline, const CsvOptions *options, GError **error)
{
	uint64_t needed = options->formats ? csv_options_columns_needed(options) : 0;

	return needed <= outline->width ||
	       fail_at(error, csv_table_row(outline->table, outline->first_data_row)->line,
	               "the options ask for %" PRIu64 " columns, but the rows have %zu", needed,
	               outline->width);
}

CsvLayout *csv_detect(const CsvWindow *window, const CsvOptions *options, Pipeline *pipeline,
                      ChannelPlan *plan, GError **error)
{
	g_autoptr(CsvLayout) layout = csv_layout_new();
	CsvOutline outline;

	layout->vendor = csv_vendor_of(window->text, window->size);
	layout->is_given = options->formats;
	if (!check_window(window, layout->vendor, options, error))
		return NULL;

	g_autoptr(CsvTable) table =
		csv_dialect_detect(window, options, layout->vendor, &layout->dialect);

	if (!csv_dialect_check(table, &layout->dialect, options, error) ||
	    !csv_outline_find(table, &layout->dialect, options, &outline, error) ||
	    !has_given_columns(&outline, options, error))
		return NULL;
	if (outline.fragment)
		log_notice("line %" PRIu64
		           ": this first row has fewer cells than the rest, and is skipped",
		           outline.fragment->line);
	if (outline.names_look_like_data)
		log_notice("line %" PRIu64
		           ": this row is unlike the rest, and is read as the channels' names "
		           "(header=false reads it as data)",
		           outline.names->line);
	layout->stated_rate = csv_stated_rate(&outline, layout->dialect.numbers);
	layout->data_offset =
		(size_t)(csv_table_row(table, outline.first_data_row)->start - window->text);
	layout->data_line = csv_table_row(table, outline.first_data_row)->line;

	g_autoptr(GArray) headings =
		csv_headings_read(&outline, &layout->dialect, layout->vendor, layout->stated_rate);

	if (!csv_columns_decide(layout, headings, options, error) ||
	    !csv_channels_assign(layout, options, pipeline, plan, error))
		return NULL;
	csv_layout_log(layout);
	return g_steal_pointer(&layout);
}

size_t csv_count_rows(const CsvWindow *window, const CsvOptions *options, size_t *columns)
{
	CsvOptions settled = *options;
	CsvDialect dialect;
	CsvOutline outline;
	size_t rows = 0;

	g_autoptr(CsvTable) table = csv_dialect_detect(
		window, options, csv_vendor_of(window->text, window->size), &dialect);

	/* Doubts about commas are for the real detection to raise. */
	settled.separator = dialect.separator;
	if (csv_outline_find(table, &dialect, &settled, &outline, NULL)) {
		for (size_t i = outline.first_data_row; i < table->rows->len; i++)
			rows += csv_table_row(table, i)->cell_count == outline.width;
		*columns = outline.width;
	}

	return rows;
}
