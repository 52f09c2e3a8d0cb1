/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/rows/converters.h"

#include "input/csv/rows/form-learning.h"
#include "input/numbers/decimal.h"

enum { PREFETCH_BYTES = 16 << 10, RAGGED_SHARE = 8 };

/* Where the values go. It is a local copy, so that it can stay in registers. */
typedef struct {
	size_t position;     /* the bit of a level, the byte of a value, or the word of a time */
	uint64_t most, mask; /* the largest value of a bus, and those of its bits that are chosen */
	unsigned first_bit;
	CsvClock *clock;
} Target;

/* Fails if the value needs more care. */
typedef bool Store(const Target *target, const Form *form, uint64_t digits, int exponent,
                   uint64_t *row);

INLINE bool store_levels(const Target *target, const Form *form, uint64_t digits,
                         G_GNUC_UNUSED int exponent, uint64_t *row)
{
	uint64_t *word = row + RUN_STATE + target->position / 64,
		 sign = -(uint64_t)form->is_negative;
	unsigned shift = target->position % 64;

	if (digits > (form->is_negative ? target->most / 2 + 1 : target->most))
		return false;
	digits = ((digits ^ sign) - sign) >> target->first_bit & target->mask;
	word[0] |= digits << shift;
	if (G_UNLIKELY(target->mask >> 1 >> (63 - shift)))
		word[1] |= digits >> (64 - shift);
	return true;
}

/* For a value that is known to fit, and lies within one word. */
INLINE bool store_few_levels(const Target *target, const Form *form, uint64_t digits,
                             G_GNUC_UNUSED int exponent, uint64_t *row)
{
	row[RUN_STATE + target->position / 64] |= (digits + (uint64_t)form->base)
	                                          << target->position % 64;
	return true;
}

INLINE bool store_analog(const Target *target, const Form *form, uint64_t digits, int exponent,
                         uint64_t *row)
{
	float value;

	if (!decimal_to_float_fast(&(Decimal){ .digits = digits }, exponent, &value))
		return false;
	state_set_analog(row + RUN_STATE, target->position, value * form->sign);
	return true;
}

INLINE bool store_time(const Target *target, const Form *form, uint64_t digits, int exponent,
                       uint64_t *row)
{
	CsvClock *clock = target->clock;
	Int128 time, rounded;

	if (G_LIKELY(exponent >= 0 && exponent < MAX_POWER_OF_TEN))
		time = (Int128)((Uint128)digits * power_of_ten((unsigned)exponent));
	else if (decimal_to_whole(&(Decimal){ .digits = digits }, exponent, &rounded))
		time = rounded;
	else
		return false;
	if (!csv_clock_follow(clock, form->is_negative ? -time : form->base + time,
	                      &row[target->position]))
		return false;
	clock->finest_exponent = MIN(clock->finest_exponent, exponent);
	clock->most_digits = MAX(clock->most_digits, digits);
	return true;
}

/* Sets `values` to how far each byte is above its lowest, which is a digit's value. */
INLINE bool has_form(const Form *form, const char *at, size_t vectors, unsigned radix,
                     Bytes *values)
{
	Bytes are_within = ~(Bytes){ 0 };

#pragma GCC unroll 3
	for (size_t i = 0; i < vectors * sizeof(Bytes); i += sizeof(Bytes), values++) {
		*values = bytes_load_digits(at + i, radix) - bytes_load(form->lowest + i);
		are_within &= (Bytes)(*values <= bytes_load(form->range + i));
	}
	return bytes_top_bits(are_within) == UINT16_MAX;
}

/* Converts the rows from `index` on, and returns the first whose cell has no known form. */
INLINE size_t convert_known(Gather *gather, FormTable *shared, size_t vectors, unsigned radix,
                            Block *block, size_t index, Target target, Store *store)
{
	FormTable table = *shared;
	const Form *form = table.latest;
	size_t words = block->row_words, count = block->count;
	uint64_t power = (uint64_t)radix * radix * radix * radix;

	table.vectors = vectors;
	for (uint64_t *row = block->rows + index * words; index < count; index++, row += words) {
		const char *at = block->cursors[index];
		Bytes values[FORM_VECTORS];

		__builtin_prefetch(at + PREFETCH_BYTES, 0, 2);
		if (table.is_ragged || G_UNLIKELY(!has_form(form, at, vectors, radix, values))) {
			if (!table.forms)
				break;

			size_t slot = form_slot(&table, at, radix);

			table.changes += form != &table.forms[slot];
			form = &table.forms[slot];
			if (G_UNLIKELY(!has_form(form, at, vectors, radix, values)) &&
			    !has_form(form = &table.forms[slot ^ 1], at, vectors, radix, values))
				break;
		}

		uint64_t digits = gather(values, vectors, form->places + sizeof(Bytes), radix);
		/* The multiplication adds ten times the first digit to the second. */
		uint64_t written =
			(load_word(at + form->exponent_at) & form->exponent_mask) * 0x0a01;
		int exponent = form->exponent + form->exponent_sign * (uint8_t)(written >> 8);

		if (vectors > 1 && form->places[sizeof(Bytes) - 1] != NO_DIGIT)
			digits += gather(values, vectors, form->places, radix) * power * power *
			          power * power;
		if (G_UNLIKELY(!store(&target, form, digits, exponent, row)))
			break;
		block->cursors[index] = at + form->size;
	}
	shared->latest = form;
	shared->changes = table.changes;
	return index;
}

/* Most forms need one vector, for which the compiler makes a loop of its own. */
INLINE size_t convert_by_size(Gather *gather, FormTable *table, unsigned radix, Block *block,
                              size_t index, Target target, Store *store)
{
	return table->vectors == 1
	               ? convert_known(gather, table, 1, radix, block, index, target, store)
	               : convert_known(gather, table, FORM_VECTORS, radix, block, index, target,
	                               store);
}

INLINE size_t convert_by_kind(Gather *gather, const ColumnReader *reader, FormTable *table,
                              size_t index)
{
	Block *block = reader->block;
	const Column *column = reader->column;
	Target target = { .position = column->position };

	if (column->kind == COLUMN_ANALOG)
		return convert_by_size(gather, table, 10, block, index, target, store_analog);
	if (column->kind == COLUMN_TIME) {
		target.position = axis_time_word(&block->schema->axis, column->position);
		target.clock = &block->piece->clocks[column->position];
		return convert_by_size(gather, table, 10, block, index, target, store_time);
	}
	if (column->kind != COLUMN_BUS)
		return convert_by_size(gather, table, 2, block, index, target, store_few_levels);
	target.most = low_bits(column->heading.width);
	target.mask = low_bits(column->picks->width);
	target.first_bit = column->picks->first_bit % 64;
	if (reader->radix == 16)
		return convert_by_size(gather, table, 16, block, index, target, store_levels);
	return convert_by_size(gather, table, MIN(reader->radix, 10), block, index, target,
	                       store_levels);
}

INLINE size_t convert(Gather *gather, ColumnReader *first)
{
	Block *block = first->block;
	bool has_run = first->run_columns ||
	               (first->column->kind == COLUMN_LOGIC && forms_learn_run(first));
	size_t done = has_run ? convert_by_kind(gather, first, &first->run, 0) : 0,
	       columns = MAX(1, first->run_columns);

	/*
	 * If the block's first row does not fit the shared form, the next block learns that form
	 * afresh.
	 */
	first->run_columns = done ? first->run_columns : 0;
	for (ColumnReader *reader = first; reader < first + columns; reader++) {
		FormTable *table = &reader->table;

		table->changes = 0;
		for (size_t i = done; i < block->count; i++) {
			if ((i = convert_by_kind(gather, reader, table, i)) == block->count)
				break;
			block->cursors[i] = forms_read_and_learn(
				reader, block->cursors[i], block->rows + i * block->row_words);
			block->count = block->cursors[i] ? block->count : i;
		}
		table->is_ragged = table->changes > block->count / RAGGED_SHARE;
	}
	return columns;
}

#ifdef HAVE_AVX2_CODE
__attribute__((target("avx2,bmi,bmi2"))) static size_t convert_with_avx2(ColumnReader *reader)
{
	return convert(gather_with_avx2, reader);
}
#endif

size_t convert_column(ColumnReader *reader)
{
#ifdef HAVE_AVX2_CODE
	if (cpu_has_avx2() && __builtin_cpu_supports("bmi2"))
		return convert_with_avx2(reader);
#endif
	return convert(gather_portably, reader);
}
