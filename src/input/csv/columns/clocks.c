/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/columns/clocks.h"

#include <math.h>

/* Ticks are mostly picoseconds, which hide the noise of printed doubles and last 106 days. */
enum { PICOSECONDS = -12, FEMTOSECONDS = -15, NANOSECONDS = -9 };
#define FINEST_RATE_IN_PICOSECONDS 1e10

static int choose_tick(const Profile *profile, const Unit *unit, double stated_rate)
{
	double span =
		fabs(profile->last_number - profile->first_number) *
		(profile->cell_unit.meaning.quantity ? 1 : pow(10, unit->scale) * unit->multiple);
	double step = span / fmax(1, (double)profile->filled - 1);

	if (stated_rate > FINEST_RATE_IN_PICOSECONDS || (step > 0 && step < 2e-9))
		return FEMTOSECONDS;
	return step >= 1 ? NANOSECONDS : PICOSECONDS;
}

/* Times since 1970 show their unit by their size. */
static const char *guess_unit(double first)
{
	return first >= 1e12 && first < 4e12   ? "ms"
	       : first >= 1e15 && first < 4e15 ? "us"
	       : first >= 1e18 && first < 4e18 ? "ns"
	                                       : "seconds";
}

static void tell_guessed_unit(const Column *time, const char *unit)
{
	/* A spreadsheet counts the days since 1900. */
	enum { YEAR_2000 = 36526, YEAR_2100 = 73051 };
	const Profile *profile = &time->profile;
	bool has_fractions = !are_all(profile, profile->integers);

	if (has_fractions && profile->first_number >= YEAR_2000 && profile->last_number < YEAR_2100)
		column_notice(time, "is read as the time in seconds; if it holds a spreadsheet's "
		                    "dates, use time_unit=days");
	/* Fractions under a heading that says "time" are seconds by every convention. */
	else if (time->heading.hint != HINT_TIME || !has_fractions || *unit != 's')
		column_notice(time,
		              "is read as the time in %s (time_unit= sets another unit, and "
		              "column_formats= another meaning)",
		              unit);
}

CsvClock clocks_choose(const Schema *schema, const Column *time)
{
	const CsvOptions *options = schema->options;
	const Profile *profile = &time->profile;
	const char *unit =
		options->time_unit ? options->time_unit : guess_unit(profile->first_number);
	CsvClock clock = { CLOCK_OF_DAY, time->heading.unit, NANOSECONDS,
		           .date_order = options->date_order ? options->date_order
		                                             : profile->date_order };

	if (are_most(profile, profile->times_of_day))
		return clock;
	if (options->time_unit || !unit_is_time(&clock.unit))
		unit_read(unit, strlen(unit), &clock.unit);
	if (!column_has_time_unit(time) && !options->time_unit && !options->formats)
		tell_guessed_unit(time, unit);
	clock.kind = CLOCK_OF_NUMBERS;
	clock.tick_exponent = choose_tick(profile, &clock.unit, schema->axis.stated_rate);
	return clock;
}

void clocks_add(Schema *schema, Column *time, CsvClock clock)
{
	TimeAxis *axis = &schema->axis;
	const Profile *before = &schema->columns[time->index - (time->index > 0)].profile;
	TimeOfDay date;

	if (clock.kind == CLOCK_OF_DAY && time->index &&
	    time_of_day_read_date(before->first.text, before->first.size, &date)) {
		time[-1].kind = COLUMN_DATE;
		clock.date_order = clock.date_order ? clock.date_order : before->date_order;
	}
	time->kind = COLUMN_TIME;
	time->position = axis->clock_count++;
	axis->clocks = g_renew(CsvClock, axis->clocks, axis->clock_count);
	axis->clocks[time->position] = clock;
}

/* Whether some rows share a time, and the next column rises among all that do. */
static bool counts_within_seconds(const Row *row, size_t column)
{
	bool repeats = false;

	for (const Row *end = row->table->end; ++row < end;) {
		if (!cells_are_equal(row_cell(row - 1, column), row_cell(row, column)))
			continue;
		if (g_ascii_strtoll(row_cell(row, column + 1).text, NULL, 10) <=
		    g_ascii_strtoll(row_cell(row - 1, column + 1).text, NULL, 10))
			return false;
		repeats = true;
	}
	return repeats;
}

void clocks_join_milliseconds(Schema *schema, const Column *time)
{
	Column *next = &schema->columns[time->index + 1];
	Cell first = time->profile.first;

	if (next == schema->end || next->format.kind ||
	    g_strcmp0(next->heading.full_name, "ms") != 0 || first.size < strlen("0:00:00") ||
	    cell_end(first)[-3] != ':' || cell_end(first)[-6] != ':' ||
	    !are_all(&next->profile, next->profile.integers) || next->profile.least < 0 ||
	    next->profile.greatest > 999 ||
	    !counts_within_seconds(schema->outline.data, time->index))
		return;
	next->kind = COLUMN_IGNORED;
	schema->milliseconds = next;
	column_notice(next, "is read as the milliseconds of the time before it (column_formats= "
	                    "gives it another meaning)");
}
