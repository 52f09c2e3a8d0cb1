/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-shaped.h"

#include "input/csv/number-shape.h"

/* Where shapes keep changing, learning them is wasted, and is tried less and less often. */
enum { ROWS_THAT_REPAY_LEARNING = 8, MAX_PAUSE_ROWS = 1024, MAX_SHAPED_COLUMNS = 1024 };

struct ShapedRows {
	const ShapeCode *code;
	RowShape shape;
	ScannedRows scanned;
	bool has_shape;
	size_t rows_taken, pause, pause_left;
};

ShapedRows *shaped_rows_new(const CsvLayout *layout)
{
	size_t width = layout->columns->len;

	if (!shape_code() || layout->shape.has_marks || width > MAX_SHAPED_COLUMNS)
		return NULL;
	for (size_t i = 0; i < width; i++)
		if (csv_layout_column(layout, i)->kind == COLUMN_EMPTY ||
		    csv_layout_column(layout, i)->kind == COLUMN_THRESHOLD)
			return NULL;

	ShapedRows *rows = g_new0(ShapedRows, 1);

	rows->code = shape_code();
	rows->shape = (RowShape){ .numbers = g_new(NumberShape, width), .width = width };
	rows->scanned.numbers = g_new0(ScannedNumber, width * SCAN_ROWS);
	return rows;
}

void shaped_rows_free(ShapedRows *rows)
{
	if (!rows)
		return;
	g_free(rows->shape.numbers);
	g_free(rows->scanned.numbers);
	g_free(rows);
}

/* The converters take one column of `count` rows, and return how many of them they could. */

typedef struct {
	const NumberShape *shape;
	const ScannedNumber *numbers;
	uint64_t *runs;
	size_t run_words;
} ColumnBlock;

static size_t convert_levels(const ColumnBlock *block, size_t position, size_t count)
{
	uint64_t *word = block->runs + RUN_STATE + position / 64;
	size_t done = 0;

	/* One digit and the byte after it. */
	for (; block->shape->size == 2 && done < count && (block->numbers[done].first | 1) == '1';
	     done++)
		word[done * block->run_words] |= (uint64_t)(block->numbers[done].first & 1)
		                                 << position % 64;
	return done;
}

static size_t convert_times(const ColumnBlock *block, CsvClock *shared_clock, size_t count)
{
	CsvClock clock = *shared_clock;
	size_t done = 0;

	for (Decimal time; done < count &&
	                   scanned_decimal(&block->numbers[done], block->shape->decimals, &time) &&
	                   csv_clock_read_fast(&clock, &time,
	                                       &block->runs[done * block->run_words + RUN_LENGTH]);)
		done++;
	*shared_clock = clock;
	return done;
}

static size_t check_ignored(const ColumnBlock *block, size_t count)
{
	size_t done = 0;

	for (Decimal ignored; done < count && scanned_decimal(&block->numbers[done], 0, &ignored);)
		done++;
	return done;
}

static size_t convert(const ShapedRows *rows, CsvLayout *layout, const RunBatch *batch,
                      size_t count)
{
	size_t run_bytes = batch->run_words * sizeof(uint64_t);
	ColumnBlock times = { 0 };

	memset(batch->next, 0, count * run_bytes);
	for (size_t i = 0; i < rows->shape.width; i++) {
		const CsvColumn *column = csv_layout_column(layout, i);
		ColumnBlock block = { &rows->shape.numbers[i],
			              rows->scanned.numbers + i * SCAN_ROWS, batch->next,
			              batch->run_words };

		if (column->kind == COLUMN_ANALOG)
			count = rows->code->to_floats(
				block.numbers, count, column->unit.scale - block.shape->decimals,
				(char *)(batch->next + RUN_STATE) + column->position, run_bytes);
		else if (column->kind == COLUMN_LOGIC)
			count = convert_levels(&block, column->position, count);
		else if (column->kind == COLUMN_TIME)
			times = block;
		else
			count = check_ignored(&block, count);
	}
	/* Last, since the clock must not move past a row that is given back. */
	if (times.shape)
		return convert_times(&times, &layout->clock, count);
	for (size_t i = 0; i < count; i++)
		batch->next[i * batch->run_words + RUN_LENGTH] = 1;
	return count;
}

static void forget_shape(ShapedRows *rows)
{
	rows->pause = rows->rows_taken >= ROWS_THAT_REPAY_LEARNING
	                      ? 0
	                      : MIN(2 * rows->pause + 1, MAX_PAUSE_ROWS);
	rows->pause_left = rows->pause;
	rows->rows_taken = 0;
	rows->has_shape = false;
}

const char *shaped_rows_read(ShapedRows *rows, CsvRowReader *reader, const char *at,
                             const char *limit)
{
	const CsvDialect *dialect = &reader->layout->dialect;
	RunBatch *batch = &reader->batch;

	if (rows->pause_left) {
		rows->pause_left--;
		return at;
	}
	rows->has_shape = rows->has_shape || row_shape_learn(&rows->shape, at, *dialect->separator,
	                                                     dialect->numbers.decimal_mark);
	for (size_t most;
	     at < limit &&
	     (most = MIN(SCAN_ROWS, (size_t)(batch->end - batch->next) / batch->run_words - 1));) {
		rows->scanned.starts[0] = at;

		size_t count = rows->has_shape
		                       ? rows->code->scan(&rows->shape, limit, most, &rows->scanned)
		                       : 0;

		count = count ? convert(rows, reader->layout, batch, count) : 0;
		batch->next += count * batch->run_words;
		reader->line += count;
		rows->rows_taken += count;
		at = rows->scanned.starts[count];
		if (count < most && at < limit) {
			forget_shape(rows);
			break;
		}
	}
	return at;
}
