/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-rows.h"

#include "base/error.h"
#include "input/csv/csv-fast.h"
#include "input/csv/csv-helper.h"

enum { MIN_JOIN_BYTES = 256 };

/* Text is shared with the helper in slices that are worth waking it for, and bound its memory. */
enum { MIN_SHARED_BYTES = 256 << 10, MAX_SHARED_BYTES = 2 << 20 };

struct CsvRows {
	CsvRowReader reader;
	CsvFast *fast;
	CsvHelper *helper; /* or NULL */
	GArray *cells;
	GString *partial; /* the start of a record that the last chunk ended in */
};

CsvRows *csv_rows_new(CsvLayout *layout, RunSink sink)
{
	CsvRows *rows = g_new0(CsvRows, 1);

	csv_row_reader_init(&rows->reader, layout, sink);
	rows->fast = csv_fast_new(layout);
	rows->helper = csv_helper_new(layout);
	rows->cells = g_array_new(FALSE, FALSE, sizeof(Cell));
	rows->partial = g_string_new(NULL);
	return rows;
}

void csv_rows_free(CsvRows *rows)
{
	if (!rows)
		return;
	csv_row_reader_clear(&rows->reader);
	csv_helper_free(rows->helper);
	csv_fast_free(rows->fast);
	g_array_unref(rows->cells);
	g_string_free(rows->partial, TRUE);
	g_free(rows);
}

/* Sets `*next` to where the following record starts, or to NULL if this one is incomplete. */
static bool read_record(CsvRows *rows, const char *at, const char *end, bool is_last,
                        const char **next, GError **error)
{
	CsvRowReader *reader = &rows->reader;
	CsvRecord record = { .end = end };
	RecordStatus status = csv_record_split(&reader->layout->dialect, at, end, is_last,
	                                       g_array_set_size(rows->cells, 0), &record);

	*next = record.next;
	if (record.end - at > CSV_MAX_RECORD_BYTES)
		return fail_at(error, reader->line,
		               "the row is longer than the limit of %d bytes, or has a quote that "
		               "is never closed",
		               CSV_MAX_RECORD_BYTES);
	if (status == RECORD_HAS_OPEN_QUOTE)
		return fail_at(error, reader->line, "a quote is never closed");
	if (status == RECORD_INCOMPLETE)
		return true;
	if (rows->cells->len &&
	    !csv_row_read(reader, (Cell *)rows->cells->data, rows->cells->len, error))
		return false;
	reader->line += record.lines;

	if (rows->cells->len)
		csv_fast_learn(rows->fast, at, (size_t)(record.next - at), rows->cells);
	return true;
}

/* Joins as little of the text to the partial record as completes it, in growing steps. */
static bool complete_partial(CsvRows *rows, const char **at, const char *end, GError **error)
{
	GString *partial = rows->partial;

	while (partial->len && *at < end) {
		size_t size = MIN((size_t)(end - *at), MAX(MIN_JOIN_BYTES, partial->len));
		bool may_end = partial->str[partial->len - 1] == '\r' ||
		               csv_find_line_end(*at, *at + size) < *at + size;
		const char *next = NULL;

		g_string_append_len(partial, *at, (gssize)size);
		*at += size;
		if ((may_end || partial->len > CSV_MAX_RECORD_BYTES) &&
		    !read_record(rows, partial->str, partial->str + partial->len, false, &next,
		                 error))
			return false;
		if (next) {
			*at -= partial->str + partial->len - next;
			g_string_truncate(partial, 0);
		}
	}
	return true;
}

/* Advances `*at` over the records that are complete before `end`. */
static bool read_records(CsvRows *rows, const char **at, const char *end, GError **error)
{
	for (const char *next = *at; next && *at < end; *at = next ? next : *at)
		if (!csv_fast_read(rows->fast, &rows->reader, at, end, error) ||
		    !read_record(rows, *at, end, false, &next, error))
			return false;
	return true;
}

static bool read_slice(CsvRows *rows, const char **at, const char *end, GError **error)
{
	const CsvLayout *layout = rows->reader.layout;
	size_t size = (size_t)(end - *at);
	size_t share =
		rows->helper && size >= MIN_SHARED_BYTES ? csv_helper_share(rows->helper, size) : 0;
	const char *middle = memchr(end - share, '\n', share);

	if (middle && (!layout->has_time || layout->clock.has_started)) {
		const char *nowhere = NULL;

		csv_helper_begin(rows->helper, layout, middle + 1, end);

		bool is_fine = read_records(rows, at, middle + 1, error);

		if (!csv_helper_finish(rows->helper, &rows->reader, is_fine ? at : &nowhere,
		                       error) ||
		    !is_fine)
			return false;
	}
	return read_records(rows, at, end, error);
}

bool csv_rows_read(CsvRows *rows, const char *text, size_t size, GError **error)
{
	const char *at = text, *end = text + size;

	if (!complete_partial(rows, &at, end, error))
		return false;
	for (const char *slice_end = at; slice_end < end;) {
		slice_end += MIN(MAX_SHARED_BYTES, end - slice_end);
		if (!read_slice(rows, &at, slice_end, error))
			return false;
	}
	g_string_append_len(rows->partial, at, end - at);
	return true;
}

bool csv_rows_end(CsvRows *rows, GError **error)
{
	const char *next;

	if (!read_record(rows, rows->partial->str, rows->partial->str + rows->partial->len, true,
	                 &next, error))
		return false;
	csv_row_reader_end(&rows->reader);
	return true;
}

bool csv_rows_flush(CsvRows *rows, GError **error)
{
	return run_batch_flush(&rows->reader.batch, error);
}

uint64_t csv_rows_line(const CsvRows *rows)
{
	return rows->reader.line;
}
