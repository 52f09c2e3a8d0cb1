/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-input.h"

#include <inttypes.h>

#include "base/error.h"
#include "input/csv/csv-detect.h"
#include "input/csv/csv-rows.h"
#include "input/csv/csv-timing.h"

/* The layout is worked out from a window that depends on the text alone, not on its chunks. */
enum { WINDOW_BYTES = 256 << 10, WINDOW_LINES = 16, MAX_WINDOW_BYTES = 2 * CSV_MAX_RECORD_BYTES };

/* To be taken for CSV without being told, text needs this much of a table. */
enum { RECOGNISED_CELLS = 4, RECOGNISED_ROWS = 2 };

typedef struct {
	CsvOptions options;
	Pipeline *pipeline;
	GString *window;
	uint64_t window_line, line; /* of its start and of its end */
	char last_letter;
	char stated_separator[2];
	CsvLayout *layout;
	CsvTiming *timing;
	CsvRows *rows;
} CsvReader;

static bool recognises(const char *text, size_t size)
{
	CsvWindow window = { text, size, 1, false };
	CsvOptions options = { .start_line = 1 };
	size_t columns = 0;

	if (memchr(text, 0, size))
		return false;

	size_t rows = csv_count_rows(&window, &options, &columns);

	return rows >= RECOGNISED_ROWS && rows * columns >= RECOGNISED_CELLS;
}

static void close_reader(void *data)
{
	CsvReader *reader = data;

	csv_rows_free(reader->rows);
	csv_timing_free(reader->timing);
	csv_layout_free(reader->layout);
	g_string_free(reader->window, TRUE);
	csv_options_clear(&reader->options);
	g_free(reader);
}

static void *open_reader(const Options *options, Pipeline *pipeline, GError **error)
{
	CsvReader *reader = g_new(CsvReader, 1);

	*reader = (CsvReader){ .pipeline = pipeline, .window = g_string_new(NULL), .line = 1 };
	if (!csv_options_read(options, &reader->options, error)) {
		close_reader(reader);
		return NULL;
	}
	reader->options.thresholds_all = pipeline_options(pipeline)->thresholds_all;
	reader->window_line = reader->options.start_line;
	return reader;
}

static CsvWindow window_of(const CsvReader *reader, bool is_whole_file)
{
	return (CsvWindow){ reader->window->str, reader->window->len, reader->window_line,
		            is_whole_file };
}

/* Excel's first line "sep=;" names the separator. */
static void take_stated_separator(CsvReader *reader)
{
	const char *text = reader->window->str, *end = text + reader->window->len;
	size_t prefix = strlen("sep=");

	if (g_ascii_strncasecmp(text, "sep=", prefix) || !text[prefix] ||
	    is_line_end(text[prefix]) || !is_line_end(text[prefix + 1]))
		return;
	reader->stated_separator[0] = text[prefix];
	if (!reader->options.separator)
		reader->options.separator = reader->stated_separator;
	g_string_erase(reader->window, 0, csv_skip_line_end(text + prefix + 1, end) - text);
	reader->window_line++;
}

static bool read_body(CsvReader *reader, const char *text, size_t size, GError **error)
{
	return csv_rows_read(reader->rows, text, size, error) &&
	       csv_rows_flush(reader->rows, error);
}

static bool begin_body(CsvReader *reader, GError **error)
{
	size_t offset = reader->layout->data_offset;

	reader->timing = csv_timing_new(reader->layout, &reader->options, reader->pipeline);
	reader->rows = csv_rows_new(reader->layout, csv_timing_sink(reader->timing));
	return csv_timing_begin(reader->timing, error) &&
	       read_body(reader, reader->window->str + offset, reader->window->len - offset, error);
}

static bool detect(CsvReader *reader, bool is_whole_file, GError **error)
{
	g_autoptr(ChannelPlan) plan = channel_plan_new();

	take_stated_separator(reader);

	CsvWindow window = window_of(reader, is_whole_file);

	if (csv_find_line_end(window.text, window.text + window.size) - window.text >
	    CSV_MAX_RECORD_BYTES)
		return fail_at(error, window.first_line,
		               "the row is longer than the limit of %d bytes",
		               CSV_MAX_RECORD_BYTES);
	reader->layout = csv_detect(&window, &reader->options, reader->pipeline, plan, error);
	return reader->layout &&
	       pipeline_declare(reader->pipeline, g_steal_pointer(&plan), error) &&
	       begin_body(reader, error);
}

static bool window_is_full(const CsvReader *reader)
{
	size_t size = reader->window->len;

	return size >= MAX_WINDOW_BYTES ||
	       (size >= WINDOW_BYTES && reader->line >= reader->window_line + WINDOW_LINES);
}

/* Takes text up to and including its first line end, or until the window must be looked at. */
static size_t take_line(CsvReader *reader, const char *text, size_t size)
{
	size_t length = reader->window->len,
	       room = (length < WINDOW_BYTES ? WINDOW_BYTES : MAX_WINDOW_BYTES) - length;
	size_t taken = MIN(size, room),
	       before_end = (size_t)(csv_find_line_end(text, text + taken) - text);
	bool ends_old_line = *text == '\n' && reader->last_letter == '\r';

	taken = MIN(taken, before_end + 1);
	if (reader->line >= reader->window_line + ends_old_line)
		g_string_append_len(reader->window, text, (gssize)taken);
	reader->line += taken > before_end && !ends_old_line;
	reader->last_letter = text[taken - 1];
	return taken;
}

static bool read_head(void *data, const char *text, size_t size, size_t *used, GError **error)
{
	CsvReader *reader = data;

	for (*used = 0; *used < size && !window_is_full(reader);)
		*used += take_line(reader, text + *used, size - *used);
	return !window_is_full(reader) || detect(reader, false, error);
}

static bool end_head(void *data, bool text_has_ended, GError **error)
{
	CsvReader *reader = data;
	CsvWindow window = window_of(reader, false);
	size_t columns;

	if (!text_has_ended && !csv_count_rows(&window, &reader->options, &columns))
		return true;
	if (!window.size && reader->window_line > 1)
		return fail(error, ERROR_ARGUMENT, "the file ends before start_line=%" PRIu64,
		            reader->window_line);
	return detect(reader, text_has_ended, error);
}

static bool declare_early(void *data, GError **error)
{
	return end_head(data, false, error);
}

static bool read_text(void *data, const char *text, size_t size, GError **error)
{
	CsvReader *reader = data;
	size_t used = 0;

	return (reader->rows || read_head(reader, text, size, &used, error)) &&
	       (!reader->rows || read_body(reader, text + used, size - used, error));
}

static bool end_text(void *data, GError **error)
{
	CsvReader *reader = data;

	return (reader->rows || end_head(reader, true, error)) && csv_rows_end(reader->rows, error);
}

static bool drain(void *data, GError **error)
{
	CsvReader *reader = data;

	return csv_rows_flush(reader->rows, error) && csv_timing_finish(reader->timing, error);
}

static uint64_t current_line(const void *data)
{
	const CsvReader *reader = data;

	return reader->rows ? csv_rows_line(reader->rows) : reader->line;
}

const InputFormat csv_input = {
	.id = "csv",
	.name = "CSV",
	.description = "Comma-separated values",
	.extensions = (const char *const[]){ "csv", "tsv", "txt", "csv.gz", NULL },
	.options = csv_option_specs,
	.recognises = recognises,
	.has_no_signature = true,
	.open = open_reader,
	.close = close_reader,
	.need = READS_TEXT,
	.stream = { read_text, declare_early, end_text, drain, current_line },
};
