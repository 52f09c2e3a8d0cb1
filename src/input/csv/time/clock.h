/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads a time column exactly, as whole ticks since its first row. */
#pragma once

#include "input/csv/cells/cell.h"
#include "input/csv/cells/time-of-day.h"
#include "input/numbers/units.h"

typedef struct {
	/* How to read the column. */
	enum { CLOCK_OF_NUMBERS, CLOCK_OF_DAY, CLOCK_OF_SAMPLES } kind;
	Unit unit;         /* of numbers that have none of their own */
	int tick_exponent; /* a tick is ten to this power seconds, or one sample */
	DateOrder date_order;
	bool counts_down;
	bool joins_segments;       /* a time that goes back starts another segment */
	SampleShape channels_left; /* of the column; those up to the next time column are its own */

	/* What it has shown so far. These times are ticks since its own zero. */
	bool has_started, has_joined;
	Int128 first, latest, first_step;
	TimeOfDay first_of_day;
	int64_t wrapped_seconds; /* that times without a date have lost by starting again */
	int finest_exponent;     /* of any last digit, as a power of ten of ticks */
	uint64_t most_digits;    /* the largest that any time's digits came to */
} CsvClock;

/* These two fail with a cause that fits after the cell's text. */
bool csv_clock_read(CsvClock *clock, Cell cell, NumberStyle style, Int128 *time, GError **error);
bool csv_clock_advance(CsvClock *clock, Int128 time, uint64_t *ticks, GError **error);

/* The usual case of csv_clock_advance(): a later time. Changes nothing if it fails. */
static inline bool csv_clock_follow(CsvClock *clock, Int128 time, uint64_t *ticks)
{
	if (time < clock->latest || time - clock->first > INT64_MAX)
		return false;
	clock->latest = time;
	*ticks = (uint64_t)(time - clock->first);
	return true;
}

static inline uint64_t csv_clock_ticks_per_second(const CsvClock *clock)
{
	return power_of_ten((unsigned)-clock->tick_exponent);
}

/* The first time in nanoseconds since 1970. Fails unless the times have a date and a zone. */
bool csv_clock_start_ns(const CsvClock *clock, int64_t *ns);

/* The ticks in the last digit of the most finely printed time. */
uint64_t csv_clock_finest_digit(const CsvClock *clock);

/*
 * The ticks in the last digit of the largest time. That digit is coarser if all times have the same
 * number of significant digits.
 */
uint64_t csv_clock_coarsest_digit(const CsvClock *clock);
