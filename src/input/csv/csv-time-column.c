/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-time-column.h"

#include <math.h>

#include "base/error.h"
#include "base/log.h"

/* Ticks are picoseconds, which hide the noise of printed doubles and last 106 days. */
enum { PICOSECONDS = -12, FEMTOSECONDS = -15, NANOSECONDS = -9 };

#define FINEST_RATE_IN_PICOSECONDS 1e10

enum { ROWS_THAT_SHOW_A_TREND = 3, ROWS_THAT_SHOW_COUNTING = 2 };

static const ColumnHeading *heading_at(const GArray *headings, size_t index)
{
	return &g_array_index(headings, ColumnHeading, index);
}

static bool is_mostly(const ColumnProfile *profile, Trait trait)
{
	return 2 * profile_count(profile, trait) > profile->filled;
}

static bool rises(const ColumnProfile *profile)
{
	return profile->never_falls && profile->last_number > profile->first_number &&
	       (profile->always_rises || !profile_is(profile, TRAIT_LEVEL));
}

static bool counts_by_one(const ColumnProfile *profile)
{
	return profile->steps_of_one + 1 == profile_count(profile, TRAIT_NUMBER);
}

static bool is_index(const ColumnHeading *heading, size_t index)
{
	const ColumnProfile *profile = &heading->profile;
	bool is_nameless =
		!index && (!heading->full_name || !g_ascii_strcasecmp(heading->full_name, "x"));

	if (!is_mostly(profile, TRAIT_INTEGER) || heading->unit.meaning.quantity)
		return false;
	if (heading->hint == HINT_INNER_INDEX)
		return true;
	/* "Sample" may hold a converter's values, and "Index" an encoder's pulse. */
	if (heading->hint == HINT_INDEX)
		return profile->always_rises ||
		       (!index && (rises(profile) || 2 * profile->steps_of_one > profile->filled));
	return is_nameless && counts_by_one(profile) && profile->filled > ROWS_THAT_SHOW_COUNTING;
}

/* A name like "time" decides. A unit of time or a name like "t" does if the column rises. */
static bool is_named_time(const ColumnHeading *heading, bool is_first)
{
	const ColumnProfile *profile = &heading->profile;
	bool has_unit = unit_is_time(&heading->unit) || unit_is_time(&profile->cell_unit);

	if (is_mostly(profile, TRAIT_STAMP))
		return true;
	if (!is_mostly(profile, TRAIT_NUMBER))
		return false;
	if (heading->hint == HINT_TIME)
		return is_first || rises(profile);
	if (heading->unit.meaning.quantity && !has_unit)
		return false;
	if (is_first && has_unit && !heading->unit_is_doubtful)
		return true;
	return (heading->hint == HINT_MAYBE_TIME || (is_first && has_unit)) && rises(profile) &&
	       (is_first || profile->filled >= ROWS_THAT_SHOW_A_TREND);
}

static bool is_unnamed_time(const GArray *headings)
{
	const ColumnHeading *first = heading_at(headings, 0);

	return headings->len > 1 && !first->full_name && first->profile.always_rises &&
	       is_mostly(&first->profile, TRAIT_NUMBER) &&
	       (first->profile.filled >= ROWS_THAT_SHOW_A_TREND ||
	        !profile_is(&first->profile, TRAIT_INTEGER));
}

static int choose_tick(const ColumnProfile *profile, const Unit *unit)
{
	double span =
		(profile->last_number - profile->first_number) *
		(profile->cell_unit.meaning.quantity ? 1 : pow(10, unit->scale) * unit->multiple);
	double step = span / fmax(1, (double)profile->filled - 1);

	if (step >= 1)
		return NANOSECONDS;
	return step > 0 && step < 2e-9 ? FEMTOSECONDS : PICOSECONDS;
}

/* Times since 1970 show their unit by their size. */
static const char *unit_of_whole_numbers(double first)
{
	static const char *const units[] = { "ms", "us", "ns" };

	for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
		if (first >= 1e12 * pow(1000, (double)i) && first < 4e12 * pow(1000, (double)i))
			return units[i];
	return "s";
}

/* A spreadsheet counts the days since 1900. */
static bool may_be_serial_date(const ColumnProfile *profile)
{
	enum { YEAR_2000 = 36526, YEAR_2100 = 73051 };

	return profile->first_number >= YEAR_2000 && profile->last_number < YEAR_2100 &&
	       !profile_is(profile, TRAIT_INTEGER);
}

/* A date in a column of its own belongs to the time of day that follows it. */
static bool is_date(const ColumnHeading *heading, DateOrder *order)
{
	g_autofree char *midnight = g_strdup_printf("%.*s 00:00", (int)heading->profile.first.size,
	                                            heading->profile.first.text);
	Stamp stamp;

	if (!heading->profile.filled ||
	    !stamp_read((Cell){ midnight, strlen(midnight), false }, &stamp) ||
	    stamp.date_form == NO_DATE)
		return false;
	*order = *order ? *order : stamp_date_order(&stamp);
	return true;
}

static void set_up_clock(CsvLayout *layout, const ColumnHeading *heading, size_t index,
                         const CsvOptions *options)
{
	const ColumnProfile *profile = &heading->profile;
	CsvClock *clock = &layout->clock;
	bool has_unit = unit_is_time(&heading->unit) || unit_is_time(&profile->cell_unit);

	const char *guessed_unit = unit_of_whole_numbers(profile->first_number);

	clock->has_stamps = is_mostly(profile, TRAIT_STAMP);
	clock->joins_segments = layout->vendor->quirks & VENDOR_SEGMENTS;
	clock->date_order = options->date_order ? options->date_order : profile->date_order;
	clock->unit = heading->unit;
	if (!unit_is_time(&clock->unit))
		unit_read(guessed_unit, strlen(guessed_unit), &clock->unit);
	if (options->time_unit)
		unit_read(options->time_unit, strlen(options->time_unit), &clock->unit);
	clock->tick_exponent = clock->has_stamps ? NANOSECONDS : choose_tick(profile, &clock->unit);
	if (layout->stated_rate > FINEST_RATE_IN_PICOSECONDS && !clock->has_stamps)
		clock->tick_exponent = FEMTOSECONDS;
	if (clock->has_stamps || has_unit || options->time_unit || options->formats)
		return;
	if (may_be_serial_date(profile))
		log_notice("column %zu is read as the time in seconds; if it holds a spreadsheet's "
		           "dates, use time_unit=days",
		           index + 1);
	/* Fractions under a heading that says "time" are seconds by every convention. */
	else if (heading->hint != HINT_TIME || profile_is(profile, TRAIT_INTEGER) ||
	         clock->unit.scale)
		log_notice("column %zu %s is read as the time in %s (time_unit= sets another unit, "
		           "and column_formats= another meaning)",
		           index + 1, excerpt_of(heading->full_name ? heading->full_name : "").text,
		           clock->unit.scale ? guessed_unit : "seconds");
}

static size_t find_given_time(const GArray *headings, const CsvOptions *options)
{
	size_t index = 0;

	while (index < headings->len && csv_options_format(options, index).kind != 't')
		index++;
	return index;
}

static bool repeats_time(const ColumnProfile *profile, const ColumnProfile *time)
{
	return profile->first_number == time->first_number &&
	       profile->last_number == time->last_number;
}

/* Both results are the number of columns if there is none. */
static void find_columns(const GArray *headings, bool *is_settled, size_t *time, size_t *index)
{
	bool is_first = true;

	*time = *index = headings->len;
	for (size_t i = 0; i < headings->len; i++) {
		const ColumnHeading *heading = heading_at(headings, i);

		if (heading->is_setting || heading->profile.text == heading->profile.filled)
			continue;
		if (is_index(heading, i) && headings->len > 1) {
			*index = MIN(*index, i);
			is_settled[i] = true;
			continue;
		}
		if (*time == headings->len && is_named_time(heading, is_first))
			*time = i;
		else if (*time < i && heading->hint == HINT_TIME &&
		         repeats_time(&heading->profile, &heading_at(headings, *time)->profile))
			is_settled[i] = true;
		is_first = false;
	}
	if (*time < headings->len || *index < headings->len || !is_unnamed_time(headings))
		return;
	*time = 0;
	/* Some oscilloscopes give each channel a copy of the time. */
	for (size_t i = 2; i + 1 < headings->len; i += 2)
		is_settled[i] |= !heading_at(headings, i)->full_name &&
		                 heading_at(headings, i)->profile.always_rises &&
		                 repeats_time(&heading_at(headings, i)->profile,
		                              &heading_at(headings, 0)->profile);
}

static bool has_one_time_axis(const GArray *headings, size_t time, const bool *is_settled,
                              GError **error)
{
	const ColumnHeading *first = heading_at(headings, time);

	for (size_t i = time + 1; i < headings->len; i++) {
		const ColumnHeading *heading = heading_at(headings, i);

		if (!is_settled[i] && heading->hint == HINT_TIME &&
		    !g_strcmp0(heading->full_name, first->full_name))
			return fail(error, ERROR_DATA,
			            "columns %zu and %zu hold different times, and sigrok has one "
			            "time axis; choose a time and its channels with "
			            "column_formats=, such as t,l",
			            time + 1, i + 1);
	}
	return true;
}

bool csv_time_column_choose(CsvLayout *layout, const GArray *headings, const CsvOptions *options,
                            bool *is_settled, GError **error)
{
	size_t time, index = headings->len;

	if (options->formats)
		time = find_given_time(headings, options);
	else
		find_columns(headings, is_settled, &time, &index);
	if (time == headings->len && options->time_unit)
		time = index;
	if (time < index && index < headings->len &&
	    !counts_by_one(&heading_at(headings, index)->profile))
		log_notice("column %zu is taken for sample numbers, and is skipped "
		           "(column_formats= can say otherwise)",
		           index + 1);
	if (time < headings->len) {
		set_up_clock(layout, heading_at(headings, time), time, options);
		if (time && layout->clock.has_stamps &&
		    is_date(heading_at(headings, time - 1), &layout->clock.date_order))
			layout->has_date_column = is_settled[time - 1] = true;
	} else if (index < headings->len) {
		layout->clock = (CsvClock){ .is_index = true, .unit = NO_UNIT };
		time = index;
		if (!heading_at(headings, index)->hint)
			log_notice("column 1 counts the rows, and is read as the sample index "
			           "(column_formats= gives it another meaning)");
	} else {
		return true;
	}
	layout->has_time = is_settled[time] = true;
	csv_layout_column(layout, time)->kind = COLUMN_TIME;
	return options->formats || has_one_time_axis(headings, time, is_settled, error);
}
