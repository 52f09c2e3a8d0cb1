/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-input.h"

#include "input/csv/columns/schema.h"
#include "input/csv/layout/settings.h"
#include "input/csv/rows/rows.h"
#include "input/csv/time/timing.h"
#include "input/csv/vendors/vendors.h"

enum {
	/* Where the head ends depends on the text alone, not on the pieces in which it comes. */
	HEAD_BYTES = 256 << 10,
	HEAD_LINES = 16,
	MAX_HEAD_BYTES = 2 * CSV_MAX_ROW_BYTES,
	/*
	 * If the head does not show what a column holds, the text up to here is held back and
	 * searched.
	 */
	LOOK_AHEAD_BYTES = 16 << 20,
	/* To be taken for CSV without being told, text needs this much of a table. */
	RECOGNISED_CELLS = 4,
};

typedef struct {
	CsvOptions options;
	Pipeline *pipeline;
	GString *text; /* all that has come before the schema is settled, from `line` on */
	uint64_t line;
	size_t head_size, wanted_size;
	char stated_separator[2];

	Schema *schema;
	CsvTiming timing;
	CsvRows *rows;
} CsvReader;

static bool check_head(const FileHead *head, const Vendor *vendor, const CsvOptions *options,
                       GError **error)
{
	size_t size = (size_t)(csv_find_line_end(head->text, head->text + head->size) - head->text);

	if (size > CSV_MAX_ROW_BYTES)
		return fail_at(error, head->first_line,
		               "the row is longer than the limit of %d bytes", CSV_MAX_ROW_BYTES);
	/* Further in, a zero byte is damage, and the rows before it are kept. */
	if (memchr(head->text, 0, size))
		return fail_at(error, head->first_line,
		               "a zero byte: the file is not text, or is UTF-16 without its byte "
		               "order mark");
	return !vendor->refusal || options->formats ||
	       fail(error, ERROR_DATA, "the file holds no samples: it is %s", vendor->refusal);
}

/* Gathers what the head shows, and gives no notice yet. */
static Schema *read_head(const FileHead *head, const CsvOptions *options, GError **error)
{
	const Vendor *vendor = vendor_of(head);

	if (!check_head(head, vendor, options, error))
		return NULL;

	g_autoptr(Schema) schema = g_new(Schema, 1);
	Table *table = dialect_choose_separator(head, options);

	if (vendor->prepare)
		vendor->prepare(table);
	dialect_choose_marks(table);
	*schema = (Schema){ options, .dialect = table->dialect, .axis = vendor->axis,
		            .vendor_name = vendor->name, .next_run = vendor->next_run };
	if (!outline_find(table, &schema->outline, error))
		return NULL;

	const Row *data = schema->outline.data;

	schema->axis.stated_rate = settings_stated_rate(data);
	schema->names = schema->outline.names ? row_text(schema->outline.names) : EMPTY_CELL;
	schema->units = schema->outline.units ? row_text(schema->outline.units) : EMPTY_CELL;
	schema->data = data > table->first ? data[-1].extent.next : head->text;
	schema->data_line =
		data > table->first ? data[-1].line + data[-1].extent.lines : head->first_line;
	schema->line_end = data->extent.next[-1] == '\r' ? '\r' : '\n';
	schema->doubles_line_ends =
		cell_starts_with(cell_between(data->extent.end, head->text + head->size), "\r\r\n");
	columns_describe(schema);
	if (vendor->describe)
		vendor->describe(schema);
	return g_steal_pointer(&schema);
}

static bool recognises(const char *text, size_t size)
{
	FileHead head = { text, size, .first_line = 1 };
	CsvOptions options = { .start_line = 1 };
	g_autoptr(Schema) schema = memchr(text, 0, size) ? NULL : read_head(&head, &options, NULL);
	size_t rows = 0;

	if (!schema)
		return vendor_of(&head)->refusal;
	for (const Row *row = schema->outline.data; row < schema->outline.table->end; row++)
		rows += row->cell_count == schema->width ||
		        (schema->outline.names && row->cell_count + 1 == schema->width &&
		         schema->width > 2);
	return rows > 1 && rows * schema->width >= RECOGNISED_CELLS;
}

static void close_reader(void *data)
{
	CsvReader *reader = data;

	g_clear_pointer(&reader->rows, csv_rows_free);
	backlog_free(reader->timing.rows);
	g_free(reader->timing.last_row);
	schema_free(reader->schema);
	g_string_free(reader->text, TRUE);
	g_clear_pointer(&reader->options.formats, g_array_unref);
	g_free(reader);
}

static void *open_reader(const Options *options, Pipeline *pipeline, GError **error)
{
	CsvReader *reader = g_new(CsvReader, 1);

	*reader =
		(CsvReader){ .pipeline = pipeline, g_string_new(NULL), 1, HEAD_BYTES, HEAD_BYTES };
	if (!csv_options_read(options, &reader->options, error))
		g_clear_pointer(&reader, close_reader);
	return reader;
}

/* Excel's first line "sep=;" names the separator, and is no part of the head. */
static FileHead head_of(CsvReader *reader, bool is_whole_file)
{
	const char *start = reader->text->str, *text = start, *mark = text + strlen("sep=");
	size_t size = MIN(reader->text->len, reader->head_size);
	size_t late_size = MIN(reader->text->len, reader->wanted_size) - size;

	if (!g_ascii_strncasecmp(text, "sep=", strlen("sep=")) && *mark && !is_line_end(*mark) &&
	    is_line_end(mark[1])) {
		*reader->stated_separator = *mark;
		if (!reader->options.separator)
			reader->options.separator = reader->stated_separator;
		text = csv_skip_line_end(mark + 1, start + size);
	}
	return (FileHead){ text, (size_t)(start + size - text), reader->line + (text > start),
		           is_whole_file, late_size };
}

/*
 * The condition on which begin_rows() settles the layout. With the first two, it may succeed
 * without doing so, and wait for more text.
 */
typedef enum { IF_NO_COLUMN_IS_OPEN, IF_THERE_IS_DATA, NOW, AT_THE_END } Urgency;

static bool begin_rows(CsvReader *reader, Urgency urgency, GError **error)
{
	FileHead head = head_of(reader, urgency == AT_THE_END);
	g_autoptr(Schema) found =
		read_head(&head, &reader->options, urgency == IF_THERE_IS_DATA ? NULL : error);
	const GString *text = reader->text;
	RunSink sink;

	if (!found || (urgency == IF_NO_COLUMN_IS_OPEN && found->has_open_column))
		return found || urgency == IF_THERE_IS_DATA;

	Schema *schema = reader->schema = g_steal_pointer(&found);
	Outline *outline = &schema->outline;

	reader->timing = (CsvTiming){ &schema->axis, reader->options.samplerate,
		                      .pipeline = reader->pipeline };
	if (!dialect_tell_doubts(outline->table, error) || !outline_tell_doubts(outline, error) ||
	    !columns_choose_times(schema, error) || !columns_decide_kinds(schema, error) ||
	    !columns_declare_channels(schema, reader->pipeline, error))
		return false;
	schema_log(schema);
	pipeline_set_first_runs(reader->pipeline, (uint64_t)(outline->table->end - outline->data));
	g_clear_pointer(&outline->table, table_free);
	if (!csv_timing_begin(&reader->timing, &sink, error))
		return false;
	reader->rows = csv_rows_new(schema, sink);
	return csv_rows_read(reader->rows, schema->data,
	                     (size_t)(text->str + text->len - schema->data), error);
}

/* Passes up to `most` lines, but no line end in the last byte, which may be half of a CR LF. */
static uint64_t pass_lines(const char **at, const char *end, uint64_t most)
{
	uint64_t count = 0;

	for (; count < most && *at < end && (*at = csv_find_line_end(*at, end - 1)) < end - 1;
	     count++)
		*at = csv_skip_line_end(*at, end);
	return count;
}

static bool read_text(void *data, const char *piece, size_t size, GError **error)
{
	CsvReader *reader = data;
	GString *text = reader->text;

	if (reader->rows)
		return csv_rows_read(reader->rows, piece, size, error);

	const char *at = g_string_append_len(text, piece, (gssize)size)->str;

	reader->line += pass_lines(&at, at + text->len, reader->options.start_line - reader->line);
	g_string_erase(text, 0, at - text->str);
	while (!reader->rows && text->len >= reader->wanted_size) {
		bool is_head = reader->wanted_size == reader->head_size;

		at = text->str;
		if (reader->wanted_size < MAX_HEAD_BYTES &&
		    pass_lines(&at, at + reader->head_size, HEAD_LINES) < HEAD_LINES)
			reader->wanted_size = reader->head_size *= 2;
		else if (begin_rows(reader, is_head ? IF_NO_COLUMN_IS_OPEN : NOW, error))
			reader->wanted_size = LOOK_AHEAD_BYTES;
		else
			return false;
	}
	return true;
}

static bool declare_early(void *data, GError **error)
{
	CsvReader *reader = data;

	return reader->schema || begin_rows(reader, IF_THERE_IS_DATA, error);
}

/*
 * Rows with times give no sample until the file ends, so nothing is lost by waiting for a column
 * that has shown little.
 */
static bool gains_by_waiting(void *data)
{
	CsvReader *reader = data;
	FileHead head = head_of(reader, false);

	if (head.late_size || reader->options.formats ||
	    pipeline_options(reader->pipeline)->stop.is_given)
		return false;

	g_autoptr(Schema) schema = read_head(&head, &reader->options, NULL);

	return schema && columns_have_times_but_little_else(schema);
}

static bool end_text(void *data, GError **error)
{
	CsvReader *reader = data;

	if (reader->line < reader->options.start_line || (reader->line > 1 && !reader->text->len))
		return fail(error, ERROR_ARGUMENT, "the file ends before start_line=%" PRIu64,
		            reader->options.start_line);
	reader->timing.is_whole = (reader->rows || begin_rows(reader, AT_THE_END, error)) &&
	                          csv_rows_end(reader->rows, true, error);
	return reader->timing.is_whole;
}

static bool drain(void *data, GError **error)
{
	CsvReader *reader = data;
	bool is_fine = !reader->rows || csv_rows_end(reader->rows, false, error);

	return !reader->rows ||
	       (csv_timing_finish(&reader->timing, is_fine ? error : NULL) && is_fine);
}

static uint64_t current_line(const void *data)
{
	const CsvReader *reader = data;
	const char *at = reader->text->str;

	return reader->rows
	               ? reader->rows->line
	               : reader->line + pass_lines(&at, at + reader->text->len + 1, UINT64_MAX);
}

const InputFormat csv_input = {
	.id = "csv",
	.name = "CSV",
	.description = "Comma-separated values",
	.extensions = (const char *const[]){ "csv", "tsv", "txt", "csv.gz", NULL },
	.options = csv_option_specs,
	.need = READS_TEXT,
	.recognises = recognises,
	.has_no_signature = true,
	.open = open_reader,
	.close = close_reader,
	.stream = { read_text, declare_early, end_text, drain, gains_by_waiting, current_line },
};
