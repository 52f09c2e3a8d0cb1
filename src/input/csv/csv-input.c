/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-input.h"

#include "base/log.h"
#include "base/si.h"
#include "input/csv/columns/steps.h"
#include "input/csv/layout/settings.h"
#include "input/csv/rows/rows.h"
#include "input/csv/time/timing.h"
#include "input/csv/vendors/vendors.h"

/* Where the head ends depends on the text alone, and not on the pieces in which it comes. */
enum { HEAD_BYTES = 256 << 10, HEAD_LINES = 16, MAX_HEAD_BYTES = 2 * CSV_MAX_ROW_BYTES };

/* If the head leaves a column open, the text up to here is held back and looked through. */
enum { LOOK_AHEAD_BYTES = 32 << 20 };

/* To be taken for CSV without being told, text needs this much of a table. */
enum { RECOGNISED_CELLS = 4, RECOGNISED_ROWS = 2 };

typedef struct {
	CsvOptions options;
	Pipeline *pipeline;
	GString *head;
	size_t head_size;         /* once it is full; what follows is late text */
	uint64_t head_line, line; /* of its start and of its end */
	char last_letter;
	char stated_separator[2];

	/* Once the head has been judged. */
	Schema *schema;
	CsvTiming timing;
	CsvRows *rows;
} CsvReader;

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

static Table *read_table(const FileHead *head, const Vendor *vendor, const CsvOptions *options)
{
	Table *table = dialect_choose_separator(head, options);

	if (vendor->prepare)
		vendor->prepare(table);
	dialect_choose_marks(table);
	return table;
}

static Schema *schema_of(const Outline *outline, const Vendor *vendor, const CsvOptions *options)
{
	const Table *table = outline->table;
	bool is_first = outline->data->first_cell == table->first->first_cell;
	const Row *above = outline->data - !is_first;
	Schema *schema = g_new(Schema, 1);

	*schema = (Schema){ options, outline, table->dialect, .axis = vendor->axis,
		            .next_run = vendor->next_run };
	schema->axis.stated_rate = settings_stated_rate(table, outline->settings_end);
	schema->data = is_first ? table->head.text : above->extent.next;
	schema->data_line = is_first ? table->head.first_line : above->line + above->extent.lines;
	schema->rows_in_head = (size_t)(table->end - outline->data);
	schema->line_end = outline->data->extent.next[-1] == '\r' ? '\r' : '\n';
	schema->doubles_line_ends = cell_starts_with(
		cell_between(outline->data->extent.end, table->end[-1].extent.next), "\r\r\n");
	columns_describe(schema);
	if (vendor->describe)
		vendor->describe(schema);
	return schema;
}

/* Says what was guessed, decides the columns, and declares the channels. */
static bool settle_schema(Schema *schema, const Vendor *vendor, Pipeline *pipeline, GError **error)
{
	const Outline *outline = schema->outline;
	double rate = schema->axis.stated_rate;

	if (!dialect_tell_doubts(outline->table, error) || !outline_tell_doubts(outline, error) ||
	    !columns_choose_times(schema, error) || !columns_decide_kinds(schema, error) ||
	    !columns_declare_channels(schema, pipeline, error))
		return false;
	log_info("CSV layout: %s vendor, separator %s, decimal mark '%c', data from line %" PRIu64
	         ", stated rate %s",
	         vendor->name, excerpt_of(schema->dialect.separator).text,
	         schema->dialect.numbers.decimal_mark, outline->data->line,
	         rate > 0 ? si(rate, "Hz").text : "none");
	schema_log_columns(schema);
	return true;
}

/* With `may_wait`, it sets no schema if the rows after the head may change it. */
static bool detect(CsvReader *reader, const FileHead *head, bool may_wait, GError **error)
{
	const Vendor *vendor = vendor_of(head);
	const CsvOptions *options = &reader->options;
	Outline outline;

	if (!check_head(head, vendor, options, error))
		return false;

	g_autoptr(Table) table = read_table(head, vendor, options);

	if (!outline_find(table, &outline, error))
		return false;

	g_autoptr(Schema) schema = schema_of(&outline, vendor, options);

	if (may_wait && schema->has_open_column)
		return true;
	if (!settle_schema(schema, vendor, reader->pipeline, error))
		return false;
	schema->outline = NULL;
	reader->schema = g_steal_pointer(&schema);
	return true;
}

/* How many full rows of data the head has; 0 if it has none, or cannot be read. Says nothing. */
static size_t count_rows(const FileHead *head, const CsvOptions *options, size_t *columns)
{
	g_autoptr(Table) table = read_table(head, vendor_of(head), options);
	Outline outline;
	size_t rows = 0;

	if (!outline_find(table, &outline, NULL))
		return 0;
	for (const Row *row = outline.data; row < table->end; row++)
		rows += row->cell_count == outline.width;
	*columns = outline.width;
	return rows;
}

static bool recognises(const char *text, size_t size)
{
	size_t columns = 0;
	size_t rows = memchr(text, 0, size)
	                      ? 0
	                      : count_rows(&(FileHead){ text, size, .first_line = 1 },
	                                   &(CsvOptions){ .start_line = 1 }, &columns);

	return rows >= RECOGNISED_ROWS && rows * columns >= RECOGNISED_CELLS;
}

static void close_reader(void *data)
{
	CsvReader *reader = data;

	csv_rows_free(reader->rows);
	timed_rows_free(reader->timing.rows);
	schema_free(reader->schema);
	g_string_free(reader->head, TRUE);
	g_clear_pointer(&reader->options.formats, g_array_unref);
	g_free(reader);
}

static void *open_reader(const Options *options, Pipeline *pipeline, GError **error)
{
	CsvReader *reader = g_new(CsvReader, 1);

	*reader = (CsvReader){ .pipeline = pipeline, .head = g_string_new(NULL), .line = 1 };
	if (!csv_options_read(options, &reader->options, error)) {
		close_reader(reader);
		return NULL;
	}
	reader->head_line = reader->options.start_line;
	return reader;
}

/* Excel's first line "sep=;" names the separator, and is no part of the head. */
static FileHead head_of(CsvReader *reader, bool is_whole_file)
{
	const char *text = reader->head->str,
		   *end = text + MIN(reader->head->len, LOOK_AHEAD_BYTES);
	size_t late_size = reader->head_size ? (size_t)(end - text) - reader->head_size : 0;
	size_t prefix = strlen("sep=");
	bool states_separator = !g_ascii_strncasecmp(text, "sep=", prefix) && text[prefix] &&
	                        !is_line_end(text[prefix]) && is_line_end(text[prefix + 1]);

	if (states_separator) {
		reader->stated_separator[0] = text[prefix];
		if (!reader->options.separator)
			reader->options.separator = reader->stated_separator;
		text = csv_skip_line_end(text + prefix + 1, end);
	}
	return (FileHead){ text, (size_t)(end - text) - late_size,
		           reader->head_line + states_separator, is_whole_file, late_size };
}

static bool begin_rows(CsvReader *reader, bool is_whole_file, bool may_wait, GError **error)
{
	FileHead head = head_of(reader, is_whole_file);
	RunSink sink;

	if (!detect(reader, &head, may_wait, error))
		return false;

	Schema *schema = reader->schema;

	if (!schema)
		return true;
	pipeline_set_first_runs(reader->pipeline, schema->rows_in_head);
	reader->timing = (CsvTiming){ &schema->axis, reader->options.samplerate,
		                      .pipeline = reader->pipeline };
	if (!csv_timing_begin(&reader->timing, &sink, error))
		return false;
	reader->rows = csv_rows_new(schema, sink);
	return csv_rows_read(reader->rows, schema->data,
	                     (size_t)(reader->head->str + reader->head->len - schema->data), error);
}

static bool head_is_full(const CsvReader *reader)
{
	size_t size = reader->head->len;

	return size >= MAX_HEAD_BYTES ||
	       (size >= HEAD_BYTES && reader->line >= reader->head_line + HEAD_LINES);
}

/* Takes text up to and including its first line end, or until the head may be full. */
static size_t add_to_head(CsvReader *reader, const char *text, size_t size)
{
	size_t length = reader->head->len;
	size_t taken = MIN(size, (length < HEAD_BYTES ? HEAD_BYTES : MAX_HEAD_BYTES) - length);
	size_t before_end = (size_t)(csv_find_line_end(text, text + taken) - text);
	bool completes_crlf = *text == '\n' && reader->last_letter == '\r';

	taken = MIN(taken, before_end + 1);
	if (reader->line >= reader->head_line + completes_crlf)
		g_string_append_len(reader->head, text, (gssize)taken);
	reader->line += taken > before_end && !completes_crlf;
	reader->last_letter = text[taken - 1];
	return taken;
}

static bool read_text(void *data, const char *text, size_t size, GError **error)
{
	CsvReader *reader = data;
	size_t used = 0;

	while (!reader->rows && !reader->head_size && used < size) {
		used += add_to_head(reader, text + used, size - used);
		reader->head_size = head_is_full(reader) ? reader->head->len : 0;
		if (reader->head_size && !begin_rows(reader, false, true, error))
			return false;
	}
	if (reader->rows)
		return csv_rows_read(reader->rows, text + used, size - used, error);
	g_string_append_len(reader->head, text + used, (gssize)(size - used));
	return reader->head->len < LOOK_AHEAD_BYTES || begin_rows(reader, false, false, error);
}

static bool declare_early(void *data, GError **error)
{
	CsvReader *reader = data;
	FileHead head = head_of(reader, false);
	size_t columns;

	return reader->schema || !count_rows(&head, &reader->options, &columns) ||
	       begin_rows(reader, false, false, error);
}

static bool end_text(void *data, GError **error)
{
	CsvReader *reader = data;

	if (!reader->head->len && reader->head_line > 1)
		return fail(error, ERROR_ARGUMENT, "the file ends before start_line=%" PRIu64,
		            reader->head_line);
	return (reader->rows || begin_rows(reader, true, false, error)) &&
	       csv_rows_end(reader->rows, true, error);
}

static bool drain(void *data, GError **error)
{
	CsvReader *reader = data;
	bool is_fine = !reader->rows || csv_rows_end(reader->rows, false, error);

	return (!reader->rows || csv_timing_finish(&reader->timing, is_fine ? error : NULL)) &&
	       is_fine;
}

static uint64_t current_line(const void *data)
{
	const CsvReader *reader = data;

	return reader->rows ? reader->rows->line : reader->line;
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
	.stream = { read_text, declare_early, end_text, drain, current_line },
};
