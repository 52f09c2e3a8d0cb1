/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-clock.h"

#include <math.h>

#include "base/error.h"
#include "base/log.h"
#include "base/si.h"

enum { HOUR_SECONDS = 3600, DAY_SECONDS = 86400, MAX_DIGIT_EXPONENT = 18 };

uint64_t csv_clock_ticks_per_second(const CsvClock *clock)
{
	return power_of_ten((unsigned)-clock->tick_exponent);
}

static void note_last_digit(CsvClock *clock, int exponent)
{
	exponent -= clock->tick_exponent;
	clock->finest_exponent =
		clock->has_started ? MIN(clock->finest_exponent, exponent) : exponent;
}

static bool read_number(CsvClock *clock, Cell cell, NumberStyle style, Int128 *time, GError **error)
{
	Quantity quantity;

	if (!quantity_read(cell.text, cell.size, style, &quantity) ||
	    (quantity.unit.meaning.quantity && (!unit_is_time(&quantity.unit) || clock->is_index)))
		return fail(error, ERROR_DATA, "is not a number");

	Unit unit = quantity.unit.meaning.quantity ? quantity.unit : clock->unit;

	if (!decimal_to_whole(&quantity.number, unit.scale - clock->tick_exponent, time) ||
	    __builtin_mul_overflow(*time, (Int128)unit.multiple, time) ||
	    *time >> 125 != *time >> 126)
		return fail(error, ERROR_DATA, "is too large");
	note_last_digit(clock, quantity.number.exponent + unit.scale);
	clock->most_digits = MAX(clock->most_digits, quantity.number.digits);
	return true;
}

static bool read_day(CsvClock *clock, const Stamp *stamp, int64_t *day, GError **error)
{
	if (stamp->date_form != clock->first_stamp.date_form)
		return fail(error, ERROR_DATA, "has another form than the first row's");
	if (stamp->date_form == NO_DATE)
		return true;
	if (stamp->date_form == YEAR_LAST && !clock->date_order &&
	    memcmp(stamp->date, clock->first_stamp.date, sizeof(stamp->date)) != 0)
		return fail(error, ERROR_DATA,
		            "may have its day or its month first; say which with date_order=dmy or "
		            "date_order=mdy");
	return stamp_day(stamp, clock->date_order, day) ||
	       fail(error, ERROR_DATA, "has no valid date");
}

static bool read_stamp(CsvClock *clock, Cell cell, Int128 *time, GError **error)
{
	Int128 second = csv_clock_ticks_per_second(clock), fraction;
	int64_t day = 0;
	Stamp stamp;

	if (!stamp_read(cell, &stamp) ||
	    !decimal_to_whole(&stamp.fraction, -clock->tick_exponent, &fraction))
		return fail(error, ERROR_DATA, "is not a time of day");
	if (!clock->has_started)
		clock->first_stamp = stamp;
	if (!read_day(clock, &stamp, &day, error))
		return false;
	int64_t cycle = stamp.lacks_hours ? HOUR_SECONDS : DAY_SECONDS;

	*time = (day * DAY_SECONDS + clock->wrapped_seconds + stamp.seconds) * second + fraction;
	if (stamp.date_form == NO_DATE && clock->has_started &&
	    clock->latest - *time > second * cycle / 2) {
		clock->wrapped_seconds += cycle;
		*time += second * cycle;
	}
	note_last_digit(clock, stamp.fraction.exponent);
	clock->most_digits = UINT64_MAX;
	return true;
}

bool csv_clock_read(CsvClock *clock, Cell cell, NumberStyle style, uint64_t *ticks, GError **error)
{
	Int128 time = 0;

	if (clock->has_stamps ? !read_stamp(clock, cell, &time, error)
	                      : !read_number(clock, cell, style, &time, error))
		return false;
	if (!clock->has_started)
		clock->first = clock->latest = time;
	clock->has_started = true;
	if (time < clock->latest && clock->joins_segments) {
		if (!clock->has_joined)
			log_notice("the file has several segments; they are joined end to end, "
			           "without the time between them");
		clock->has_joined = true;
		clock->first -= clock->latest + clock->first_step - time;
		clock->latest = time;
	}
	if (time < clock->latest)
		return fail(error, ERROR_DATA,
		            "is before that of the row above (a - for this column in "
		            "column_formats ignores it)");
	if (time - clock->first > INT64_MAX)
		return fail(error, ERROR_DATA,
		            "is further from the first row's than the limit of %s",
		            si(0x1p63 / (double)csv_clock_ticks_per_second(clock),
		               clock->is_index ? "samples" : "s")
		                    .text);
	if (!clock->first_step)
		clock->first_step = time - clock->latest;
	clock->latest = time;
	*ticks = (uint64_t)(time - clock->first);
	return true;
}

static uint64_t digit_ticks(int exponent)
{
	return power_of_ten((unsigned)CLAMP(exponent, 0, MAX_DIGIT_EXPONENT));
}

uint64_t csv_clock_finest_digit(const CsvClock *clock)
{
	return digit_ticks(clock->finest_exponent);
}

uint64_t csv_clock_coarsest_digit(const CsvClock *clock)
{
	double largest = fmax(1, fmax(fabs((double)clock->first), fabs((double)clock->latest)));
	int exponent =
		(int)floor(log10(largest)) - (int)floor(log10(fmax(1, (double)clock->most_digits)));

	return digit_ticks(clock->has_stamps ? clock->finest_exponent
	                                     : MAX(exponent, clock->finest_exponent));
}
