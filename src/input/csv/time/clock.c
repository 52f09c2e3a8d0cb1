/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/time/clock.h"

#include <math.h>

#include "base/log.h"
#include "base/si.h"

enum { HOUR_SECONDS = 3600, DAY_SECONDS = 86400, MAX_DIGIT_EXPONENT = 18 };

/* As time_of_day_count_days() counts it. */
enum { FIRST_DAY_OF_1970 = 719163 };

static void note_digits(CsvClock *clock, uint64_t digits, int exponent)
{
	exponent -= clock->tick_exponent;
	clock->finest_exponent =
		clock->has_started ? MIN(clock->finest_exponent, exponent) : exponent;
	clock->most_digits = MAX(clock->most_digits, digits);
}

static bool read_number(CsvClock *clock, Cell cell, NumberStyle style, Int128 *time, GError **error)
{
	Quantity quantity;

	if (!quantity_read(cell.text, cell.size, style, &quantity) ||
	    (quantity.unit.meaning.quantity &&
	     (!unit_is_time(&quantity.unit) || clock->kind == CLOCK_OF_SAMPLES)))
		return fail(error, ERROR_DATA, "is not a number");

	Unit unit = quantity.unit.meaning.quantity ? quantity.unit : clock->unit;

	quantity.number.is_negative ^= clock->counts_down;
	if (!decimal_to_whole(&quantity.number, unit.scale - clock->tick_exponent, time) ||
	    __builtin_mul_overflow(*time, (Int128)unit.multiple, time) ||
	    *time >> 125 != *time >> 126)
		return fail(error, ERROR_DATA, "is too large");
	note_digits(clock, quantity.number.digits, quantity.number.exponent + unit.scale);
	return true;
}

static bool read_time_of_day(CsvClock *clock, Cell cell, Int128 *time, GError **error)
{
	const TimeOfDay *first = &clock->first_of_day;
	TimeOfDay read;
	int64_t days = 0;

	if (!time_of_day_read(cell.text, cell.size, &read) ||
	    !decimal_to_whole(&read.fraction, -clock->tick_exponent, time))
		return fail(error, ERROR_DATA, "is not a time of day");
	if (!clock->has_started)
		clock->first_of_day = read;
	if (read.date_form != first->date_form)
		return fail(error, ERROR_DATA, "has another form than the first row's");
	if (read.date_form == YEAR_LAST && !clock->date_order &&
	    memcmp(read.date, first->date, sizeof(read.date)) != 0)
		return fail(error, ERROR_DATA,
		            "may have its day or its month first; say which with date_order=dmy or "
		            "date_order=mdy");
	if (read.date_form != NO_DATE && !time_of_day_count_days(&read, clock->date_order, &days))
		return fail(error, ERROR_DATA, "has no valid date");
	*time += (Int128)(days * DAY_SECONDS + clock->wrapped_seconds + read.seconds) *
	         csv_clock_ticks_per_second(clock);
	note_digits(clock, UINT64_MAX, read.fraction.exponent);
	return true;
}

bool csv_clock_read(CsvClock *clock, Cell cell, NumberStyle style, Int128 *time, GError **error)
{
	return clock->kind == CLOCK_OF_DAY ? read_time_of_day(clock, cell, time, error)
	                                   : read_number(clock, cell, style, time, error);
}

bool csv_clock_advance(CsvClock *clock, Int128 time, uint64_t *ticks, GError **error)
{
	int64_t cycle = clock->first_of_day.lacks_hours ? HOUR_SECONDS : DAY_SECONDS;
	Int128 second = csv_clock_ticks_per_second(clock);

	if (!clock->has_started)
		clock->first = clock->latest = time;
	clock->has_started = true;
	if (clock->kind == CLOCK_OF_DAY && clock->first_of_day.date_form == NO_DATE &&
	    clock->latest - time > second * cycle / 2) {
		clock->wrapped_seconds += cycle;
		time += second * cycle;
	}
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
		            "is %s that of the row above (a - for this column in column_formats "
		            "ignores it)",
		            clock->counts_down ? "after" : "before");
	clock->first_step = clock->first_step ? clock->first_step : time - clock->latest;
	return csv_clock_follow(clock, time, ticks) ||
	       fail(error, ERROR_DATA, "is further from the first row's than the limit of %s",
	            si(0x1p63 / (double)second, clock->kind == CLOCK_OF_SAMPLES ? "samples" : "s")
	                    .text);
}

bool csv_clock_start_ns(const CsvClock *clock, int64_t *ns)
{
	const TimeOfDay *first = &clock->first_of_day;
	/* The ticks of a time of day are nanoseconds. */
	Int128 start = clock->first -
	               (Int128)FIRST_DAY_OF_1970 * DAY_SECONDS * csv_clock_ticks_per_second(clock);

	*ns = (int64_t)start;
	return first->has_zone && first->date_form != NO_DATE && !clock->has_joined && *ns == start;
}

uint64_t csv_clock_finest_digit(const CsvClock *clock)
{
	return power_of_ten((unsigned)CLAMP(clock->finest_exponent, 0, MAX_DIGIT_EXPONENT));
}

uint64_t csv_clock_coarsest_digit(const CsvClock *clock)
{
	double largest = fmax(1, fmax(fabs((double)clock->first), fabs((double)clock->latest)));
	int exponent =
		(int)floor(log10(largest)) - (int)floor(log10(fmax(1, (double)clock->most_digits)));

	if (clock->kind == CLOCK_OF_DAY || exponent <= MAX(0, clock->finest_exponent))
		return csv_clock_finest_digit(clock);
	return power_of_ten((unsigned)MIN(exponent, MAX_DIGIT_EXPONENT));
}
