/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-fast.h"

#include "input/csv/csv-shaped.h"
#include "input/csv/level-pattern.h"
#include "input/numbers/decimal-fast.h"

#define INLINE static inline __attribute__((always_inline))

struct CsvFast {
	const CsvLayout *layout;
	bool has_plain_cells; /* the dialect and every column suit read_plain_row() */
	bool has_only_levels;
	bool has_started;
	bool ends_ignored_cell[256]; /* or makes it need the general path */
	LevelPattern pattern;
	ShapedRows *shaped; /* or NULL */
};

static bool is_plain_column(const CsvLayout *layout, const CsvColumn *column)
{
	if (column->kind == COLUMN_TIME &&
	    (layout->clock.has_stamps || layout->clock.unit.multiple != 1))
		return false;
	return column->kind != COLUMN_BUS && !column->label;
}

CsvFast *csv_fast_new(const CsvLayout *layout)
{
	const CsvDialect *dialect = &layout->dialect;
	const char stops[] = {
		'\n', '\r', '"', '#', *dialect->separator, *dialect->comment_leader
	};
	CsvFast *fast = g_new0(CsvFast, 1);

	fast->layout = layout;
	fast->has_plain_cells = !dialect->separator[1] && strchr(",;\t| ", *dialect->separator) &&
	                        *dialect->separator != dialect->numbers.decimal_mark &&
	                        !dialect->has_arrows &&
	                        !strpbrk(dialect->comment_leader, "0123456789+-.,eE \t");
	fast->has_only_levels = layout->shape.logic_channels <= 64 && !layout->shape.has_marks;
	for (guint i = 0; i < layout->columns->len; i++) {
		fast->has_plain_cells &= is_plain_column(layout, csv_layout_column(layout, i));
		fast->has_only_levels &= csv_layout_column(layout, i)->kind == COLUMN_LOGIC;
	}
	fast->has_only_levels &= fast->has_plain_cells;
	fast->shaped = fast->has_plain_cells ? shaped_rows_new(layout) : NULL;
	for (size_t i = 0; i < sizeof(stops); i++)
		fast->ends_ignored_cell[(uint8_t)stops[i]] = true;
	return fast;
}

void csv_fast_free(CsvFast *fast)
{
	if (!fast)
		return;
	shaped_rows_free(fast->shaped);
	g_free(fast);
}

void csv_fast_learn(CsvFast *fast, const char *row, size_t size, const GArray *cells)
{
	size_t channels = fast->layout->shape.logic_channels, offsets[64];

	fast->has_started = true;
	/* After a lone CR, a pattern could not tell whether LF follows. */
	if (!fast->has_only_levels || fast->pattern.row_bytes || size > LEVEL_PATTERN_BYTES ||
	    row[size - 1] != '\n' ||
	    csv_skip_line_end(csv_find_line_end(row, row + size), row + size) != row + size)
		return;
	for (size_t i = 0; i < channels; i++) {
		Cell cell = g_array_index(cells, Cell, i);

		if (cell.size != 1 || (*cell.text | 1) != '1')
			return;
		offsets[i] = (size_t)(cell.text - row);
	}
	level_pattern_init(&fast->pattern, row, size, offsets, channels);
}

/* Takes rows that match the pattern into the batch, as far as that has room. */
static const char *read_pattern_rows(const LevelPattern *pattern, CsvRowReader *reader,
                                     const char *at, const char *limit)
{
	size_t row_bytes = pattern->row_bytes, word_count = (row_bytes + 7) / 8;
	uint64_t *run = reader->batch.next, *last = reader->batch.end - NARROW_RUN_WORDS;

	for (uint64_t levels;
	     run < last && at < limit && level_pattern_match(pattern, word_count, at, &levels);
	     at += row_bytes, run += NARROW_RUN_WORDS) {
		run[RUN_LENGTH] = 1;
		run[RUN_STATE] = levels;
	}
	reader->line += (uint64_t)(run - reader->batch.next) / NARROW_RUN_WORDS;
	reader->batch.next = run;
	return at;
}

/* These return the end of what they have read, or NULL to leave the row to the general path. */

INLINE const char *skip_spaces(const char *at)
{
	while (*at == ' ')
		at++;
	return at;
}

INLINE const char *read_analog(CsvColumn *column, const char *at, char decimal_mark,
                               uint64_t *state)
{
	Decimal number;
	float value;

	at = decimal_scan(at, decimal_mark, &number);
	if (!at || !decimal_to_float_fast(&number, column->unit.scale, &value))
		return NULL;
	if (column->kind == COLUMN_ANALOG) {
		state_set_analog(state, column->position, value);
		return at;
	}
	/* The level is kept from row to row, so the cell must be known to be whole first. */
	if (*at == ' ' ? is_digit(*skip_spaces(at)) || *skip_spaces(at) > '@'
	               : !strchr(",;\t|\r\n", *at))
		return NULL;
	state[column->position / 64] |= (uint64_t)csv_threshold_level(column, value)
	                                << column->position % 64;
	return at;
}

INLINE const char *read_level(CsvColumn *column, const char *at, uint64_t *state)
{
	/* A mark is set when the level rises, which the general path sees to. */
	if (column->marks_trigger ? *at != '0' || column->level : (*at | 1) != '1')
		return NULL;
	if (column->kind == COLUMN_LOGIC)
		state[column->position / 64] |= (uint64_t)(*at & 1) << column->position % 64;
	return at + 1;
}

INLINE const char *skip_cell(const CsvFast *fast, const char *at)
{
	while (!fast->ends_ignored_cell[(uint8_t)*at])
		at++;
	return at;
}

INLINE const char *read_row_end(const char *at, char separator)
{
	while (*at == ' ' || *at == separator)
		at++;
	if (*at == '\r')
		return at + 1 + (at[1] == '\n');
	return *at == '\n' ? at + 1 : NULL;
}

INLINE const char *read_plain_row(const CsvFast *fast, CsvLayout *layout, const char *at,
                                  uint64_t *run)
{
	char separator = *layout->dialect.separator,
	     decimal_mark = layout->dialect.numbers.decimal_mark;
	CsvColumn *column = csv_layout_column(layout, 0), *last = column + layout->columns->len - 1;
	Decimal time = { 0 };

	for (;; column++) {
		at = skip_spaces(at);
		if (column->kind == COLUMN_ANALOG || column->kind == COLUMN_THRESHOLD)
			at = read_analog(column, at, decimal_mark, run + RUN_STATE);
		else if (column->kind == COLUMN_LOGIC || column->kind == COLUMN_TRIGGER)
			at = read_level(column, at, run + RUN_STATE);
		else if (column->kind == COLUMN_TIME)
			at = decimal_scan(at, decimal_mark, &time);
		else if (column->kind == COLUMN_IGNORED)
			at = skip_cell(fast, at);
		if (!at || column == last)
			break;
		if (*at != separator && *(at = skip_spaces(at)) != separator)
			return NULL;
		at++;
	}
	at = at ? read_row_end(at, separator) : NULL;
	run[RUN_LENGTH] = 1;
	return at && (!layout->has_time ||
	              csv_clock_read_fast(&layout->clock, &time, &run[RUN_LENGTH]))
	               ? at
	               : NULL;
}

/* Every scan stops at a line end, so rows that start before the last one need no bounds checks. */
static const char *last_safe_line_end(const char *start, const char *end)
{
	if (end - start <= LEVEL_PATTERN_BYTES)
		return start;
	for (end -= LEVEL_PATTERN_BYTES; end > start && !is_line_end(*end);)
		end--;
	return end;
}

bool csv_fast_read(CsvFast *fast, CsvRowReader *reader, const char **at, const char *end,
                   GError **error)
{
	G_STATIC_ASSERT((size_t)DECIMAL_SCAN_SLACK < (size_t)LEVEL_PATTERN_BYTES);
	CsvLayout *layout = reader->layout;
	RunBatch *batch = &reader->batch;

	if (!fast->has_plain_cells || !fast->has_started ||
	    (layout->has_time && !layout->clock.has_started))
		return true;

	const char *limit = last_safe_line_end(*at, end), *row = *at;
	size_t logic_words = shape_logic_words(&layout->shape);
	bool is_fine = true;

	while (row < limit && is_fine) {
		if (fast->pattern.row_bytes)
			row = read_pattern_rows(&fast->pattern, reader, row, limit);
		else if (fast->shaped)
			row = shaped_rows_read(fast->shaped, reader, row, limit);
		if (row >= limit)
			break;

		uint64_t *run = batch->next;

		for (size_t i = 0; i < logic_words; i++)
			run[RUN_STATE + i] = 0;

		const char *next = read_plain_row(fast, layout, row, run);

		if (!next || next - row > CSV_MAX_RECORD_BYTES)
			break;
		if (layout->shape.has_marks)
			run[batch->run_words - 1] = reader->marks;
		row = next;
		reader->line++;
		is_fine = run_batch_commit(batch, error);
	}
	*at = row;
	return is_fine;
}
