/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads a time column exactly, as whole ticks since the first row. */
#pragma once

#include "input/csv/csv-stamp.h"
#include "input/numbers/units.h"

typedef struct {
	/* How to read it. */
	bool is_index;     /* it counts samples, and a tick is a sample */
	bool has_stamps;   /* times of day in place of numbers */
	Unit unit;         /* of numbers that have none of their own */
	int tick_exponent; /* a tick is ten to this power seconds */
	DateOrder date_order;
	bool joins_segments; /* a time that goes back starts another segment */

	/* What it has shown so far. Ticks here are not relative. */
	bool has_started;
	Int128 first, latest;
	int finest_exponent;  /* of any last digit, as a power of ten of ticks */
	uint64_t most_digits; /* the largest that any time's digits came to */
	Stamp first_stamp;
	int64_t wrapped_seconds; /* that times without a date have lost by starting again */
	Int128 first_step;
	bool has_joined;
} CsvClock;

/* Fails with a cause that fits after "the time X". */
bool csv_clock_read(CsvClock *clock, Cell cell, NumberStyle style, uint64_t *ticks, GError **error);

/* The usual case of the above: a plain number after the first step. Changes nothing if it fails. */
static inline bool csv_clock_read_fast(CsvClock *clock, const Decimal *number, uint64_t *ticks)
{
	int exponent = number->exponent + clock->unit.scale - clock->tick_exponent;
	Int128 time;

	if (exponent >= 0 && exponent < MAX_POWER_OF_TEN) {
		time = (Int128)((Uint128)number->digits * power_of_ten((unsigned)exponent));
		time = number->is_negative ? -time : time;
	} else {
		/* Copies, so that the usual case can stay in registers. */
		Decimal copy = *number;
		Int128 rounded;

		if (!decimal_to_whole(&copy, exponent - number->exponent, &rounded))
			return false;
		time = rounded;
	}
	if (time < clock->latest || time - clock->first > INT64_MAX || !clock->first_step)
		return false;
	clock->latest = time;
	clock->finest_exponent = MIN(clock->finest_exponent, exponent);
	clock->most_digits = MAX(clock->most_digits, number->digits);
	*ticks = (uint64_t)(time - clock->first);
	return true;
}

uint64_t csv_clock_ticks_per_second(const CsvClock *clock);

/* The ticks in the last digit of the most finely printed time. */
uint64_t csv_clock_finest_digit(const CsvClock *clock);

/* The same for the largest time, which is coarser when the times have a fixed number of digits. */
uint64_t csv_clock_coarsest_digit(const CsvClock *clock);
