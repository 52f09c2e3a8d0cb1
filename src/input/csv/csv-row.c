/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-row.h"

#include <math.h>

#include "base/error.h"
#include "base/log.h"
#include "input/csv/csv-cell.h"

void csv_row_reader_init(CsvRowReader *reader, CsvLayout *layout, RunSink sink)
{
	*reader = (CsvRowReader){ .layout = layout,
		                  .line = layout->data_line,
		                  .bus_words = g_array_new(FALSE, FALSE, sizeof(uint64_t)) };
	run_batch_init(&reader->batch, &layout->shape, sink);
}

void csv_row_reader_clear(CsvRowReader *reader)
{
	run_batch_clear(&reader->batch);
	g_array_unref(reader->bus_words);
}

void csv_row_reader_end(const CsvRowReader *reader)
{
	/* Fewer may be just an edge that the file ends in. */
	enum { TELLING_ROWS = 4 };

	for (guint i = 0; i < reader->layout->columns->len; i++) {
		const CsvColumn *column = csv_layout_column(reader->layout, i);

		if (column->held_back >= TELLING_ROWS)
			log_notice("column %u crosses the threshold but stays within the "
			           "hysteresis, from %g to %g, so it may lack edges (hysteresis= "
			           "sets a narrower band)",
			           i + 1, (double)column->falls_below, (double)column->rises_above);
	}
}

/* The readers below fail with a cause that fits after the cell's text. */

static void say_unknown(CsvRowReader *reader)
{
	log_once_at(&reader->said.unknown, reader->line,
	            "sigrok has only two levels, so X and other unknown levels are read as low");
}

static bool read_level(CsvRowReader *reader, CsvColumn *column, Cell cell, uint64_t *state,
                       GError **error)
{
	/* Our own export leaves a cell empty where one channel has ended before another. */
	bool has_ended = !cell.size && reader->layout->vendor->quirks & VENDOR_ESCAPED_NAMES &&
	                 reader->layout->shape.analog_channels;
	Level level = has_ended ? LEVEL_UNKNOWN : cell_level(cell, reader->layout->dialect.numbers);
	bool is_high = level == LEVEL_HIGH;

	if (level == NO_LEVEL)
		return fail(error, ERROR_DATA,
		            "is not 0 or 1 like the column's other cells (if the column is analog "
		            "or a bus, say so with column_formats=; if this row holds names, with "
		            "header=true)");
	if (level == LEVEL_UNKNOWN)
		say_unknown(reader);
	reader->marks += column->marks_trigger && is_high && !column->level;
	column->level = is_high;
	if (column->kind == COLUMN_LOGIC)
		state_put_bits(state, column->position, 1, is_high);
	return true;
}

static bool read_bus(CsvRowReader *reader, const CsvColumn *column, Cell cell, uint64_t *state,
                     GError **error)
{
	BusReading reading = { .radix = column->radix,
		               .width = column->width,
		               .words = reader->bus_words };
	size_t position = column->position;

	if (!cell_read_bus(cell, &reading))
		return fail(error, ERROR_DATA,
		            "is not a number in base %u (column_formats= sets the base)",
		            column->radix);
	if (reading.is_too_wide && !reader->layout->is_given)
		return fail(error, ERROR_DATA,
		            "does not fit into %u bits in base %u (column_formats= sets both)",
		            column->width, column->radix);
	if (reading.is_too_wide)
		log_once_at(
			&reader->said.too_wide, reader->line,
			"%s has more than the %u bits that were asked for; its highest are dropped",
			excerpt(cell.text, cell.size).text, column->width);
	if (reading.has_unknown)
		say_unknown(reader);
	for (size_t i = 0; i < column->pick_count; i++) {
		const Pick *pick =
			&g_array_index(reader->layout->picks, Pick, column->first_pick + i);

		state_put_wide(state, position, pick->width, reading.value, pick->first_bit);
		position += pick->width;
	}
	return true;
}

static bool read_analog(CsvRowReader *reader, CsvColumn *column, Cell cell, uint64_t *state,
                        GError **error)
{
	NumberStyle style = reader->layout->dialect.numbers;
	Quantity quantity;
	float value = NAN;

	if (quantity_read(cell.text, cell.size, style, &quantity)) {
		const Unit *unit = quantity.unit.meaning.quantity ? &quantity.unit : &column->unit;

		if (unit->meaning.quantity != column->unit.meaning.quantity)
			return fail(error, ERROR_DATA, "has another unit than its column");
		value = decimal_to_float(&quantity.number, unit->scale, cell.text,
		                         quantity.number_size) *
		        (float)unit->multiple;
	} else if (cell.size && !read_non_finite(cell.text, cell.size, &value) &&
	           cell_level(cell, style) != LEVEL_UNKNOWN) {
		return fail(error, ERROR_DATA, "is not a number%s",
		            memchr(cell.text, style.decimal_mark == '.' ? ',' : '.', cell.size)
		                    ? " (decimal_mark= sets the mark)"
		                    : "");
	}
	if (isnan(value))
		log_once_at(&reader->said.missing, reader->line,
		            "a value is missing; such samples are NaN, or keep their logic level");
	if (isinf(value))
		log_once_at(&reader->said.infinite, reader->line,
		            "%s is out of range; such samples are infinite",
		            excerpt(cell.text, cell.size).text);
	if (column->kind == COLUMN_THRESHOLD)
		state_put_bits(state, column->position, 1, csv_threshold_level(column, value));
	else
		state_set_analog(state, column->position, value);
	return true;
}

static bool read_cell(CsvRowReader *reader, CsvColumn *column, Cell cell, uint64_t *run,
                      GError **error)
{
	CsvLayout *layout = reader->layout;

	if (column->label && cell_starts_with(cell, column->label))
		cell = cell_after(cell, strlen(column->label));
	switch (column->kind) {
	case COLUMN_TIME:
		return csv_clock_read(&layout->clock, cell, layout->dialect.numbers,
		                      &run[RUN_LENGTH], error);
	case COLUMN_LOGIC:
	case COLUMN_TRIGGER:
		return read_level(reader, column, cell, run + RUN_STATE, error);
	case COLUMN_BUS:
		return read_bus(reader, column, cell, run + RUN_STATE, error);
	case COLUMN_ANALOG:
	case COLUMN_THRESHOLD:
		return read_analog(reader, column, cell, run + RUN_STATE, error);
	case COLUMN_EMPTY:
		return !cell.size || fail(error, ERROR_DATA,
		                          "is in a column that was empty until here "
		                          "(column_formats= says what it holds)");
	default:
		return true;
	}
}

/* Oscilloscopes pad their records with rows that have a time and nothing else. */
static bool has_values(const CsvLayout *layout, const Cell *cells, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (cells[i].size && (i >= layout->columns->len ||
		                      csv_layout_column(layout, i)->kind != COLUMN_TIME))
			return true;
	return !csv_layout_is_analog(layout) ||
	       !(cell_traits(cells[count - 1], layout->dialect.numbers) & TRAIT_NUMBER);
}

static bool fail_cell(const CsvRowReader *reader, size_t index, Cell cell, const GError *cause,
                      GError **error)
{
	const char *name = csv_layout_column(reader->layout, index)->name;
	g_autofree char *place = name ? g_strdup_printf("%zu %s", index + 1, excerpt_of(name).text)
	                              : g_strdup_printf("%zu", index + 1);

	if (!cell.size)
		return fail_at(
			error, reader->line,
			"column %s: the cell is empty or missing, so the row may be cut short",
			place);
	return fail_at(error, reader->line, "column %s: %s %s", place,
	               excerpt(cell.text, cell.size).text, cause->message);
}

bool csv_row_read(CsvRowReader *reader, const Cell *cells, size_t count, GError **error)
{
	const CsvLayout *layout = reader->layout;
	size_t width = layout->columns->len;
	uint64_t *run = memset(reader->batch.next, 0, reader->batch.run_words * sizeof(*run));

	if (count > width && !layout->is_given)
		return fail_at(error, reader->line,
		               "column %zu: %s is a cell more than the rows before have (if the "
		               "column starts late, column_formats= says what it holds)",
		               count, excerpt(cells[count - 1].text, cells[count - 1].size).text);
	if (cell_starts_with(*cells, "Step Information"))
		return fail_at(error, reader->line,
		               "another run of a stepped simulation starts here, and only one can "
		               "be shown; to read it in place of the first, use start_line=");
	if (!has_values(layout, cells, count)) {
		log_once_at(&reader->said.no_values, reader->line,
		            "rows that have a time but no values are skipped");
		return true;
	}
	run[RUN_LENGTH] = 1;
	for (size_t i = 0; i < width; i++) {
		Cell cell = i < count ? cells[i] : (Cell){ "", 0, false };
		g_autoptr(GError) cause = NULL;
		g_autofree char *dated = NULL;

		if (layout->has_date_column && csv_layout_column(layout, i)->kind == COLUMN_TIME &&
		    cell.size) {
			dated = g_strdup_printf("%.*s %.*s", (int)cells[i - 1].size,
			                        cells[i - 1].text, (int)cell.size, cell.text);
			cell = (Cell){ dated, strlen(dated), false };
		}

		if (!read_cell(reader, csv_layout_column(layout, i), cell, run, &cause))
			return fail_cell(reader, i, cell, cause, error);
	}
	if (layout->shape.has_marks)
		run[reader->batch.run_words - 1] = reader->marks;
	return run_batch_commit(&reader->batch, error);
}
