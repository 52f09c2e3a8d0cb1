/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/rows/rows.h"

#include "base/log.h"
#include "input/csv/rows/value.h"

enum { MIN_JOIN_BYTES = 256 };

CsvRows *csv_rows_new(Schema *schema, RunSink sink)
{
	CsvRows *rows = g_new(CsvRows, 1);

	*rows = (CsvRows){ schema, sink, axis_row_words(&schema->axis), .line = schema->data_line };
	rows->fast = fast_path_new(schema);
	rows->cells = g_array_new(FALSE, FALSE, sizeof(Cell));
	rows->partial = g_string_new(NULL);
	rows->joined = g_string_new(NULL);
	rows->row = g_new0(uint64_t, 2 * rows->row_words + 1);
	return rows;
}

void csv_rows_free(CsvRows *rows)
{
	fast_path_free(rows->fast);
	g_array_unref(rows->cells);
	g_string_free(rows->partial, TRUE);
	g_string_free(rows->joined, TRUE);
	g_free(rows->row);
	g_free(rows);
}

static bool pass_on(CsvRows *rows, uint64_t *first, size_t count, GError **error)
{
	const Column *trigger = rows->schema->trigger;
	uint64_t *end = first + count * rows->row_words;

	if (rows->empty_line)
		log_once_at(&rows->told_empty_row, rows->empty_line,
		            "this row is empty, and is skipped; as the rows have no times, all "
		            "later ones come a sample sooner for each such row");
	rows->has_rows = true;
	memcpy(rows->row + rows->row_words, end - rows->row_words, rows->row_words * sizeof(*end));
	for (uint64_t *row = first; trigger && row < end; row += rows->row_words) {
		bool is_high =
			row[RUN_STATE + trigger->position / 64] >> trigger->position % 64 & 1;

		rows->marks += is_high && !rows->trigger_is_high;
		rows->trigger_is_high = is_high;
		row[shape_run_words(&rows->schema->axis.shape) - 1] = rows->marks;
	}
	return rows->sink.take(rows->sink.data, first, count, error);
}

static bool read_cell(CsvRows *rows, const Column *column, Cell cell, GError **error)
{
	static const char *const notices[] = {
		"sigrok has only two levels, so X and other unknown levels are read as low",
		"a level is missing; such samples keep the level before them, or are low",
		"a value is missing; such samples are NaN, or keep their logic level",
		"a value is out of range; such samples are infinite",
		"a value has more than the bits that were asked for; its highest are dropped",
	};
	TimeAxis *axis = &rows->schema->axis;
	unsigned remarks = 0;
	Int128 time;

	if (column->kind == COLUMN_TIME) {
		CsvClock *clock = &axis->clocks[column->position];

		return csv_clock_read(clock, cell, rows->schema->dialect.numbers, &time, error) &&
		       csv_clock_advance(clock, time,
		                         &rows->row[axis_time_word(axis, column->position)], error);
	}

	if (!value_read(rows->schema, column, cell, rows->row, &remarks, error))
		return false;
	for (unsigned fresh = remarks & ~rows->told_remarks; fresh; fresh &= fresh - 1)
		log_notice("line %" PRIu64 ": %s", rows->line, notices[__builtin_ctz(fresh)]);
	rows->told_remarks |= remarks;
	return true;
}

/* A cell cannot be read. That is an error, unless a restarted logger repeats the headings. */
static bool skip_or_fail(CsvRows *rows, const Column *column, Cell cell, const GError *cause,
                         GError **error)
{
	if (cells_are_equal(rows->text, rows->schema->names) ||
	    cells_are_equal(rows->text, rows->schema->units)) {
		log_once_at(&rows->told_names, rows->line,
		            "rows that repeat the names are skipped");
		return true;
	}
	if (!cell.size || !cause)
		return fail_at(error, rows->line,
		               "%s: the cell is empty or missing, so the row may be cut short",
		               column_title(column).text);
	return fail_at(error, rows->line, "%s: %s %s", column_title(column).text,
	               cell_excerpt(cell).text, cause->message);
}

/* Returns the time with three decimals. It is valid until the next call. */
static Cell with_milliseconds(CsvRows *rows, Cell time, Cell milliseconds)
{
	g_string_printf(rows->joined, "%.*s.%.*s%.*s", (int)time.size, time.text,
	                3 - (int)MIN(3, milliseconds.size), "000", (int)milliseconds.size,
	                milliseconds.text);
	return cell_of(rows->joined->str);
}

/* `width` is how many cells the row surely has, empty ones included. */
static bool read_cells(CsvRows *rows, const Cell *cells, size_t count, size_t width, GError **error)
{
	const Schema *schema = rows->schema;
	const Column *absent_time = NULL; /* of several, one whose channels have no values here */

	/* In our own export, a missing level belongs to a channel that has ended, and is low. */
	for (size_t i = 0; i < rows->row_words; i++)
		rows->row[i] = schema->is_our_export ? 0 : rows->row[rows->row_words + i];
	rows->row[RUN_LENGTH] = 1;
	for (size_t i = 0; i < schema->width; i++) {
		const Column *column = &schema->columns[i];
		Cell cell = i < count ? value_of_cell(column, cells[i]) : EMPTY_CELL;
		bool is_time = column->kind == COLUMN_TIME,
		     has_levels = column->kind >= COLUMN_LOGIC && column->kind <= COLUMN_BUS;
		g_autoptr(GError) cause = NULL;

		if (is_time && i && column[-1].kind == COLUMN_DATE && cell.size)
			cell = cell_between(cells[i - 1].text, cell_end(cell));
		if (column + 1 == schema->milliseconds && cell.size && i + 1 < count)
			cell = with_milliseconds(rows, cell, cells[i + 1]);
		if (is_time)
			absent_time = !cell.size && schema->axis.clock_count > 1 ? column : NULL;
		if (is_time && !cell.size && !absent_time && i < width) {
			log_once_at(&rows->told_no_time, rows->line,
			            "rows that have no time are skipped");
			return true;
		}
		if (absent_time && cell.size && column->kind >= COLUMN_LOGIC)
			return skip_or_fail(rows, absent_time, EMPTY_CELL, NULL, error);
		if (absent_time)
			rows->row[axis_time_word(&schema->axis, absent_time->position)] = NO_TIME;
		else if ((has_levels && i >= width) || !read_cell(rows, column, cell, &cause))
			return skip_or_fail(rows, column, cell, cause, error);
	}
	return pass_on(rows, rows->row, 1, error);
}

static bool read_row(CsvRows *rows, const RowExtent *extent, GError **error)
{
	const Schema *schema = rows->schema;
	const Cell *cells = (const void *)rows->cells->data;
	size_t count = rows->cells->len;

	if (!count) {
		/* In sigrok's files, whose rate is exact, an empty line starts a frame. */
		if (!extent->comment && !schema->axis.clock_count && !rows->empty_line &&
		    !schema->axis.rate_is_exact &&
		    !(schema->doubles_line_ends && extent->width == 1) &&
		    (rows->has_rows || extent->width > 1 || schema->width == 1))
			rows->empty_line = rows->line;
		return true;
	}
	if (count > schema->width && !schema->options->formats)
		return fail_at(error, rows->line,
		               "column %zu: %s is a cell more than the rows before have (if the "
		               "column starts late, column_formats= says what it holds)",
		               count, cell_excerpt(cells[count - 1]).text);
	if (schema->next_run && cell_starts_with(*cells, schema->next_run))
		return fail_at(error, rows->line,
		               "another run of a stepped simulation starts here, and only one can "
		               "be shown; to read it in place of the first, use start_line=");
	if (*schema->dialect.separator == ' ' && count < schema->width &&
	    schema->columns[count].kind >= COLUMN_LOGIC)
		log_once_at(&rows->told_short_row, rows->line,
		            "blanks do not show which of this row's cells is missing; it is taken "
		            "to be the last, so values may be on the wrong channels");
	if (count > 1 || !schema->axis.is_padded || !schema->axis.clock_count)
		return read_cells(rows, cells, count,
		                  extent->next > extent->end ? extent->width : count, error);
	log_once_at(&rows->told_no_values, rows->line,
	            "rows that have a time but no values are skipped");
	return true;
}

/* Sets `*next` to where the following row starts, or to NULL if this one is incomplete. */
static bool split_and_read(CsvRows *rows, const char *at, const char *end, bool is_last,
                           const char **next, GError **error)
{
	RowExtent extent;
	bool is_complete = csv_split_row(&rows->schema->dialect, at, end, is_last,
	                                 g_array_set_size(rows->cells, 0), &extent);

	*next = is_complete ? extent.next : NULL;
	if (extent.end - at > CSV_MAX_ROW_BYTES)
		return fail_at(error, rows->line,
		               "the row is longer than the limit of %d bytes, or has a quote that "
		               "is never closed",
		               CSV_MAX_ROW_BYTES);
	if (!is_complete)
		return !is_last || fail_at(error, rows->line, "a quote is never closed");
	rows->text = cell_between(at, extent.end);
	if (!read_row(rows, &extent, error))
		return false;
	rows->line += extent.lines;
	return true;
}

/* Joins as little of the text to the partial row as completes it, in growing steps. */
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
		if ((may_end || partial->len > CSV_MAX_ROW_BYTES) &&
		    !split_and_read(rows, partial->str, partial->str + partial->len, false, &next,
		                    error))
			return false;
		if (next) {
			*at -= partial->str + partial->len - next;
			g_string_truncate(partial, 0);
		}
	}
	return true;
}

bool csv_rows_read(CsvRows *rows, const char *at, size_t size, GError **error)
{
	const char *end = at + size;
	bool is_fine = complete_partial(rows, &at, end, error);

	fast_path_begin(rows->fast, at, end);
	for (const char *next = at; is_fine && next && at < end; at = next ? next : at) {
		const Piece *piece = fast_path_convert(rows->fast, at, rows->told_remarks);

		next = piece ? piece->stop : NULL;
		rows->line += piece ? piece->count : 0;
		is_fine = piece ? pass_on(rows, piece->rows, piece->count, error)
		                : split_and_read(rows, at, end, false, &next, error);
	}
	fast_path_end(rows->fast);
	g_string_append_len(rows->partial, at, is_fine ? end - at : 0);
	return is_fine;
}

bool csv_rows_end(CsvRows *rows, bool text_has_ended, GError **error)
{
	g_autoptr(GString) last = g_steal_pointer(&rows->partial);
	const char *next;

	rows->partial = g_string_new(NULL);
	return !(text_has_ended || g_str_has_suffix(last->str, "\r")) ||
	       split_and_read(rows, last->str, last->str + last->len, true, &next, error);
}
