/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/rows/form-learning.h"

#include <math.h>

#include "input/csv/rows/value.h"

enum { NANOSECONDS = 1000000000, NANOSECOND_DECIMALS = 9, WORD_DIGITS = 19, MOST_RUN_COLUMNS = 16 };

/* A form in the making, and the text that it is made from. */
typedef struct {
	Form form;
	const char *start;
	size_t bytes; /* with the line end, if that is what follows the cell */
	size_t digits;
} Draft;

static bool draft_begin(Draft *draft, const ColumnReader *reader, const char *start,
                        const char *next, Cell last)
{
	size_t size = (size_t)(next - start);
	bool has_separator =
		next > cell_end(last) && next[-1] == *reader->block->schema->dialect.separator;

	*draft = (Draft){ { .sign = 1, .size = (uint8_t)size }, start, size + !has_separator, 0 };
	if (draft->bytes > FORM_BYTES)
		return false;
	for (size_t i = 0; i < FORM_BYTES; i += sizeof(Bytes)) {
		Bytes text = bytes_load_digits(start + i, reader->radix);

		memcpy(draft->form.lowest + i, &text, sizeof(text));
	}
	memset(draft->form.range + draft->bytes, UINT8_MAX, FORM_BYTES - draft->bytes);
	memset(draft->form.places, NO_DIGIT, FORM_DIGITS);
	return true;
}

static void leave_open(Draft *draft, const char *digit, unsigned radix)
{
	draft->form.lowest[digit - draft->start] = '0';
	draft->form.range[digit - draft->start] = (uint8_t)(radix - 1);
}

/* Adds a digit above those so far. Past the `most` that fit into a word, it must be a plain 0. */
static bool add_digit(Draft *draft, const char *digit, unsigned radix, size_t most)
{
	if (draft->digits == most || (unsigned)g_ascii_xdigit_value(*digit) >= radix)
		return *digit == '0';
	leave_open(draft, digit, radix);
	draft->form.places[FORM_DIGITS - ++draft->digits] = (uint8_t)(digit - draft->start);
	return true;
}

/* `unit` is that of a cell with none of its own. */
static bool draft_number(Draft *draft, Cell cell, NumberStyle style, const Unit *unit,
                         int tick_exponent)
{
	Form *form = &draft->form;
	Quantity quantity;

	if (!quantity_read(cell.text, cell.size, style, &quantity))
		return false;
	unit = quantity.unit.meaning.quantity ? &quantity.unit : unit;

	const char *end = cell.text + quantity.number_size, *at = cell.text;

	while (at < end && (*at | 0x20) != 'e')
		at++;
	form->exponent_sign = at == end ? 0 : at[1] == '+' || g_ascii_isdigit(at[1]) ? 1 : -1;
	form->exponent = quantity.number.exponent + unit->scale - tick_exponent;
	form->is_negative = quantity.number.is_negative;
	form->sign = form->is_negative ? -1 : 1;
	form->exponent_at = (uint8_t)(at < end ? end - 2 - draft->start : 0);
	for (int i = 1; i <= 2 && at < end && g_ascii_isdigit(end[-i]); i++) {
		leave_open(draft, end - i, 10);
		form->exponent_mask |= i == 1 ? 0x0f00 : 0x000f;
		form->exponent -= form->exponent_sign * (end[-i] - '0') * (i == 1 ? 1 : 10);
	}
	/* Marks between thousands are valid only after some digits, so they make no form. */
	while (at-- > cell.text)
		if (!strchr("+-", *at) && *at != style.decimal_mark &&
		    !add_digit(draft, at, 10, WORD_DIGITS))
			return false;
	return unit->multiple == 1;
}

/* Until the minute ends, times of day differ in their seconds alone. */
static bool draft_time_of_day(Draft *draft, Cell cell, Int128 time)
{
	TimeOfDay read;

	if (!time_of_day_read(cell.text, cell.size, &read) || !read.seconds_text ||
	    *read.seconds_text > '5' || read.fraction.exponent < -NANOSECOND_DECIMALS)
		return false;
	for (int i = 2 - read.fraction.exponent; i >= 0; i--)
		if (i != 2)
			add_digit(draft, read.seconds_text + i, i ? 10 : 6, FORM_DIGITS);
	draft->form.exponent = NANOSECOND_DECIMALS + read.fraction.exponent;
	time -= (Int128)digits_value(load_word(read.seconds_text), 2) * NANOSECONDS;
	draft->form.base =
		time - (Int128)read.fraction.digits * power_of_ten((unsigned)draft->form.exponent);
	return true;
}

static bool draft_bus(Draft *draft, const Column *column, Cell cell)
{
	unsigned radix = column->heading.radix;
	size_t most = radix == 10 ? WORD_DIGITS : MIN(FORM_DIGITS, 64 / g_bit_storage(radix - 1));
	Cell digits = cell_digits(cell, radix);

	draft->form.is_negative = *cell.text == '-';
	for (size_t i = 0; i < digits.size; i++)
		if (!add_digit(draft, value_bus_digit(column, digits, i), radix, most))
			return false;
	return column->heading.width <= 64 && column->pick_count == 1 &&
	       (!column->heading.lists_bit_0_first || digits.size >= column->heading.width);
}

static bool draft_value(Draft *draft, const ColumnReader *reader, Cell cell, unsigned remarks)
{
	const Column *column = reader->column;
	NumberStyle style = reader->block->schema->dialect.numbers;

	if (column->kind == COLUMN_BUS)
		return !remarks && draft_bus(draft, column, cell);
	if (remarks & REMARK_MISSING_VALUE)
		draft->form.sign = NAN;
	else if (column->kind == COLUMN_ANALOG)
		return draft_number(draft, cell, style, &column->heading.unit, 0);
	else if (!add_digit(draft, cell.text, 2, 1))
		draft->form.base = cell_level(cell, style) == LEVEL_HIGH;
	return true;
}

/* The form that had the slot moves to the one beside it, so that two with one slot both stay. */
static void keep(ColumnReader *reader, const Draft *draft, Cell cell)
{
	FormTable *table = &reader->table;
	char separator = *reader->block->schema->dialect.separator;

	table->vectors = draft->bytes > sizeof(Bytes) ? FORM_VECTORS : table->vectors;
	if (table->last_letter != '"')
		table->last_letter = cell.is_quoted && memchr(cell.text, separator, cell.size)
		                             ? '"'
		                             : (uint8_t)draft->start[draft->bytes - 1];
	table->starts_with_it = table->last_letter == '"' || table->last_letter == ' ';

	size_t slot = form_slot(table, draft->start, reader->radix);

	if (table->forms[slot].sign != 0)
		table->forms[slot ^ 1] = table->forms[slot];
	table->forms[slot] = draft->form;
}

/* A time may have its date in the cell before. */
static const char *learn_time(ColumnReader *reader, const char *start, uint64_t *row)
{
	const Schema *schema = reader->block->schema;
	const Column *column = reader->column;
	CsvClock *clock = &reader->block->piece->clocks[column->position];
	Cell first, last;
	const char *next = block_find_cell(reader->block, start, &first);
	Int128 time;
	Draft draft;

	last = first;
	if (next && column > schema->columns && column[-1].kind == COLUMN_DATE)
		next = block_find_cell(reader->block, next, &last);

	Cell cell = value_of_cell(column, cell_trimmed(cell_between(first.text, cell_end(last))));

	if (!next || !last.size ||
	    !csv_clock_read(clock, cell, schema->dialect.numbers, &time, NULL) ||
	    !csv_clock_follow(clock, time, &row[axis_time_word(&schema->axis, column->position)]))
		return NULL;
	if (draft_begin(&draft, reader, start, next, last) &&
	    (clock->kind == CLOCK_OF_DAY ? draft_time_of_day(&draft, cell, time)
	                                 : draft_number(&draft, cell, schema->dialect.numbers,
	                                                &clock->unit, clock->tick_exponent))) {
		draft.form.is_negative ^= clock->counts_down;
		keep(reader, &draft, last);
	}
	return next;
}

const char *forms_read_and_learn(ColumnReader *reader, const char *at, uint64_t *row)
{
	if (reader->column->kind == COLUMN_TIME)
		return learn_time(reader, at, row);

	unsigned remarks = 0;
	Cell cell;
	const char *next = block_find_cell(reader->block, at, &cell);
	Cell value = value_of_cell(reader->column, cell_trimmed(cell));
	Draft draft;

	/* A missing level needs the row before, which another thread may have. */
	if (!next || (!value.size && reader->column->kind != COLUMN_ANALOG) ||
	    !value_read(reader->block->schema, reader->column, value, row, &remarks, NULL) ||
	    remarks & ~reader->block->piece->told_remarks)
		return NULL;
	if (draft_begin(&draft, reader, at, next, cell) &&
	    draft_value(&draft, reader, value, remarks))
		keep(reader, &draft, cell);
	return next;
}

bool forms_learn_run(ColumnReader *reader)
{
	const Schema *schema = reader->block->schema;
	const char *start = reader->block->cursors[0], *end = start;
	size_t count = 0, left = MIN(MOST_RUN_COLUMNS,
	                             schema->width - (size_t)(reader->column - schema->columns));
	Cell cells[MOST_RUN_COLUMNS];
	Draft draft;

	for (const char *next;
	     count < left && reader->column[count].kind == COLUMN_LOGIC &&
	     reader->column->position % 64 + count < 64 &&
	     (next = block_find_cell(reader->block, end, &cells[count])) &&
	     next - start < FORM_BYTES && cells[count].size == 1 && (*cells[count].text | 1) == '1';
	     count++)
		end = next;
	reader->run_columns = count > 1 ? count : 0;
	if (count < 2 || !draft_begin(&draft, reader, start, end, cells[count - 1]))
		return false;
	for (size_t i = 0; i < count; i++)
		add_digit(&draft, cells[i].text, 2, count);
	reader->run_form = draft.form;
	reader->run = (FormTable){ .vectors = draft.bytes > sizeof(Bytes) ? FORM_VECTORS : 1,
		                   .latest = &reader->run_form };
	return true;
}
