/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/columns/schema.h"

#include <math.h>

/* Ticks are mostly picoseconds, which hide the noise of printed doubles and last 106 days. */
enum { PICOSECONDS = -12, FEMTOSECONDS = -15, NANOSECONDS = -9 };
#define FINEST_RATE_IN_PICOSECONDS 1e10

enum { ROWS_THAT_SHOW_A_TREND = 3, MAX_TIME_COLUMNS = 1024 };

static bool are_most(const Profile *profile, size_t count)
{
	return 2 * count > profile->filled;
}

static bool rises(const Profile *profile)
{
	return profile->rises && !profile->falls &&
	       (profile_always_rises(profile) || !are_all(profile, profile->levels));
}

static bool falls(const Profile *profile)
{
	return profile->falls && !profile->rises;
}

static bool counts_by_one(const Profile *profile)
{
	return profile->steps_of_one + 1 == profile->numbers;
}

static bool has_time_unit(const Column *column)
{
	return unit_is_time(&column->heading.unit) || unit_is_time(&column->profile.cell_unit);
}

static bool is_called_time(const Column *column)
{
	ColumnHint hint = column->heading.hint;

	return hint && hint <= HINT_TIME_WORD && hint != HINT_INDEX;
}

/* 10h is hex, unless the column's name says that it is a time. */
static bool is_hex_like_hours(const Column *column)
{
	const Profile *profile = &column->profile;

	return profile->stated_hex == profile->filled && profile->shortest > 2 &&
	       !is_called_time(column);
}

/* "on_time", "h" and "min" are as likely the names of channels. */
static bool is_weak_time(const Column *column)
{
	return column->heading.hint == HINT_TIME_WORD ||
	       (column->heading.hint == HINT_TIME_UNIT && column->heading.unit.multiple > 1);
}

static bool is_index(const Column *column, bool is_first)
{
	const Profile *profile = &column->profile;
	const char *name = column->heading.full_name;

	if (!are_most(profile, profile->integers) || column->heading.unit.meaning.quantity)
		return false;
	/* "Sample" may hold a converter's values, and "Index" an encoder's pulse. */
	if (column->heading.hint == HINT_INDEX)
		return profile_always_rises(profile) ||
		       (is_first &&
		        (rises(profile) || 2 * profile->steps_of_one > profile->filled));
	return is_first && counts_by_one(profile) && profile->filled >= ROWS_THAT_SHOW_A_TREND &&
	       !profile->hex_only &&
	       (!name || cell_is(cell_of(name), "x") ||
	        (!column->heading.hint && falls(&column[1].profile) && has_time_unit(column + 1) &&
	         is_called_time(column + 1)));
}

/* A name like "time" decides. A unit of time or a name like "t" does if the column rises. */
static bool is_named_time(const Column *column, bool is_first, bool has_index)
{
	const Heading *heading = &column->heading;
	const Profile *profile = &column->profile;
	bool has_trend = rises(profile) || (has_index && falls(profile) && has_time_unit(column));

	if (!are_most(profile, profile->numbers))
		return are_most(profile, profile->times_of_day);
	if (heading->hint == HINT_TIME)
		return is_first || has_trend;
	if (heading->unit.meaning.quantity && !has_time_unit(column))
		return false;
	if (is_weak_time(column))
		has_trend = profile_always_rises(profile) &&
		            profile->filled >= ROWS_THAT_SHOW_A_TREND &&
		            (is_first || heading->unit_is_doubtful);
	else if (is_first && has_time_unit(column))
		return has_trend || !heading->unit_is_doubtful ||
		       (profile->filled == 1 && heading->hint == HINT_TIME_UNIT);
	return is_called_time(column) && has_trend &&
	       (is_first || profile->filled >= ROWS_THAT_SHOW_A_TREND);
}

/* Whether a later column holds times too: the same ones, or those of the channels beside it. */
static bool is_another_time(const Schema *schema, const Column *time, const Column *column)
{
	const Profile *first = &time->profile, *own = &column->profile;
	const char *name = column->heading.name, *time_name = time->heading.name;
	ColumnHint hint = column->heading.hint;
	bool is_of_day = are_most(own, own->times_of_day);
	bool is_copy = own->first_number == first->first_number &&
	               own->last_number == first->last_number && own->rises == first->rises &&
	               own->falls == first->falls;
	bool alternates = schema->width % 2 == 0 && (column - time) % 2 == 0 &&
	                  !are_all(own, own->integers) && own->filled >= ROWS_THAT_SHOW_A_TREND;
	double spans[] = { own->greatest - own->least, first->greatest - first->least };
	double shared = fmin(own->greatest, first->greatest) - fmax(own->least, first->least);
	bool overlaps = is_of_day || (rises(own) && 2 * shared > fmin(spans[0], spans[1]) &&
	                              8 * shared > fmax(spans[0], spans[1]));

	if (hint == HINT_TIME && (!name || (are_most(own, own->numbers) && is_copy)))
		return true;
	if (!own->filled || is_of_day != are_most(first, first->times_of_day) ||
	    column[-1].kind == COLUMN_TIME ||
	    (column->index + 1 == schema->width && schema->columns->kind))
		return false;
	if (!name || !time_name)
		return !name && rises(own) && (is_copy || (alternates && overlaps));
	if (cells_have_same_letters(cell_of(name), cell_of(time_name)))
		return hint ? is_called_time(column) && (!own->falls || is_copy)
		            : rises(own) && (is_copy || g_str_equal(name, time_name) ||
		                             (alternates && overlaps));
	return overlaps && (hint == HINT_TIME || hint == HINT_TIME_WORD ||
	                    (is_copy && alternates && !time->heading.hint));
}

/* A first column that rises, and has no name or shares it with other such columns. */
static bool starts_with_unnamed_time(const Schema *schema)
{
	const Column *first = schema->columns;
	const Profile *profile = &first->profile;
	bool has_fractions = !are_all(profile, profile->integers), is_repeated = false;
	bool has_gaps = 4 * (ptrdiff_t)profile->filled <=
	                3 * (schema->outline.table->end - schema->outline.data);

	if (first->kind || is_hex_like_hours(first) || !row_cell(schema->outline.data, 0).size ||
	    !are_most(profile, profile->numbers) || profile->falls || profile->hex_only ||
	    (profile->is_padded &&
	     (profile->hex_floats || are_all(profile, profile->bit_strings))) ||
	    (profile->filled < ROWS_THAT_SHOW_A_TREND && !has_fractions))
		return false;
	for (size_t i = 2; i < schema->width && rises(profile); i++)
		is_repeated |= is_another_time(schema, first, first + i);

	/* Simulators write a few times twice, and peak detection writes all of them twice. */
	bool nearly_rises = 10 * profile->rises >= 9 * profile->filled ||
	                    (profile->rises > 1 && profile->filled - 2 * profile->rises <= 2);

	return is_repeated || (!first->heading.full_name && !has_gaps &&
	                       (profile_always_rises(profile) || (has_fractions && nearly_rises)));
}

/* Returns the first time column, and sets the first index column. Either may be NULL. */
static Column *find_time(Schema *schema, Column **index)
{
	Column *time = NULL;
	bool is_first = true;

	for (Column *column = schema->columns; column < schema->end; column++) {
		if (column->kind || column->profile.text == column->profile.filled ||
		    is_hex_like_hours(column))
			continue;
		if (is_index(column, !column->index)) {
			*index = *index ? *index : column;
			column->kind = COLUMN_IGNORED;
			continue;
		}
		if ((!time || (is_weak_time(time) && column->heading.hint == HINT_TIME)) &&
		    is_named_time(column, is_first, *index))
			time = column;
		is_first = false;
	}
	return time || *index || !starts_with_unnamed_time(schema) ? time : schema->columns;
}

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

static CsvClock clock_of(const Schema *schema, Column *time, const CsvOptions *options)
{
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
	if (!has_time_unit(time) && !options->time_unit && !options->formats)
		tell_guessed_unit(time, unit);
	clock.kind = CLOCK_OF_NUMBERS;
	clock.tick_exponent = choose_tick(profile, &clock.unit, schema->axis.stated_rate);
	return clock;
}

/* A date in a column of its own belongs to the time of day that follows it. */
static void add_clock(Schema *schema, Column *time, CsvClock clock)
{
	TimeAxis *axis = &schema->axis;
	const Profile *before = time > schema->columns ? &time[-1].profile : NULL;
	TimeOfDay date;

	if (clock.kind == CLOCK_OF_DAY && before &&
	    time_of_day_read_date(before->first.text, before->first.size, &date)) {
		time[-1].kind = COLUMN_DATE;
		clock.date_order = clock.date_order ? clock.date_order : before->date_order;
	}
	time->kind = COLUMN_TIME;
	time->position = axis->clock_count++;
	axis->clocks = g_renew(CsvClock, axis->clocks, axis->clock_count);
	axis->clocks[time->position] = clock;
}

/* Data loggers write "Time,ms": whole seconds, and the rest in a column of its own. */
static void join_milliseconds(Schema *schema, const Column *time)
{
	Column *next = &schema->columns[time->index + 1];
	Cell first = time->profile.first;

	if (next == schema->end || next->format.kind ||
	    !are_most(&time->profile, time->profile.times_of_day) ||
	    !cell_is(cell_of(next->heading.full_name ? next->heading.full_name : ""), "ms|msec") ||
	    !are_all(&next->profile, next->profile.integers) || next->profile.least < 0 ||
	    next->profile.greatest > 999 || first.size < strlen("0:00:00") ||
	    cell_end(first)[-3] != ':' || cell_end(first)[-6] != ':')
		return;
	next->kind = COLUMN_IGNORED;
	schema->milliseconds = next;
	column_notice(next, "is read as the milliseconds of the time before it (column_formats= "
	                    "gives it another meaning)");
}

static bool add_time_columns(Schema *schema, Column *time, bool has_index, GError **error)
{
	const CsvOptions *options = schema->options;
	CsvClock clock = clock_of(schema, time, options);

	clock.joins_segments = schema->axis.has_segments;
	clock.counts_down = has_index && falls(&time->profile);
	if (clock.counts_down)
		column_notice(time, "is a time that counts down beside a rising index; the rows "
		                    "keep their order and their step");
	add_clock(schema, time, clock);
	join_milliseconds(schema, time);
	for (Column *other = time + 1; other < schema->end; other++) {
		if (options->formats ? other->format.kind != 't'
		                     : other->kind || !is_another_time(schema, time, other))
			continue;
		if (schema->axis.clock_count == MAX_TIME_COLUMNS)
			return fail(error, ERROR_DATA,
			            "there are more time columns than the limit of %d",
			            MAX_TIME_COLUMNS);
		if (other->heading.hint != HINT_TIME &&
		    other->profile.last_number != time->profile.last_number && !options->formats)
			column_notice(other, "is read as the time of the channels beside it "
			                     "(column_formats= gives it another meaning)");
		add_clock(schema, other, clock);
		if (unit_is_time(&other->heading.unit) && !options->time_unit)
			schema->axis.clocks[other->position].unit = other->heading.unit;
	}
	return true;
}

bool columns_have_times_but_little_else(const Schema *schema)
{
	const Column *first = schema->columns;
	bool is_little = schema->has_open_column || first->profile.filled < ROWS_THAT_SHOW_A_TREND;

	for (const Column *column = first + 1; column < schema->end; column++)
		is_little |=
			are_all(&column->profile, column->profile.levels) && !column->profile.highs;
	return is_little && (is_named_time(first, true, false) ||
	                     (is_called_time(first) && first->profile.filled == 1));
}

bool columns_choose_times(Schema *schema, GError **error)
{
	const CsvOptions *options = schema->options;
	Column *index = NULL,
	       *time = options->formats || schema->width == 1 ? NULL : find_time(schema, &index);

	for (Column *column = schema->columns; !time && column < schema->end; column++)
		time = column->format.kind == 't' ? column : NULL;
	time = !time && options->time_unit ? index : time;
	if (time && index && index > time && !counts_by_one(&index->profile))
		column_notice(index, "is taken for sample numbers, and is skipped (column_formats= "
		                     "can say otherwise)");
	if (time)
		return add_time_columns(schema, time, index, error);
	if (index && !index->heading.hint)
		column_notice(index, "counts the rows, and is read as the sample index "
		                     "(column_formats= gives it another meaning)");
	if (index)
		add_clock(schema, index, (CsvClock){ CLOCK_OF_SAMPLES, .unit = NO_UNIT });
	return true;
}
