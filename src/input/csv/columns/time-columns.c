/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/columns/clocks.h"

#include <math.h>

enum { ROWS_THAT_SHOW_A_TREND = 3, MAX_TIME_COLUMNS = 1024 };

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
	        (!column->heading.hint && falls(&column[1].profile) &&
	         (column_has_time_unit(column + 1) ? is_called_time(column + 1)
	                                           : column[1].heading.hint == HINT_TIME)));
}

/* A name like "time" decides. A unit of time or a name like "t" does if the column rises. */
static bool is_named_time(const Column *column, bool is_first, bool has_index)
{
	const Heading *heading = &column->heading;
	const Profile *profile = &column->profile;
	bool has_trend =
		rises(profile) || (has_index && falls(profile) &&
	                           (column_has_time_unit(column) || heading->hint == HINT_TIME));

	if (!are_most(profile, profile->numbers))
		return are_most(profile, profile->times_of_day);
	if (heading->hint == HINT_TIME)
		return is_first || has_trend;
	if (heading->unit.meaning.quantity && !column_has_time_unit(column))
		return false;
	if (is_weak_time(column))
		has_trend = profile_always_rises(profile) &&
		            profile->filled >= ROWS_THAT_SHOW_A_TREND &&
		            (is_first || heading->unit_is_doubtful);
	else if (is_first && column_has_time_unit(column))
		return has_trend || !heading->unit_is_doubtful ||
		       (profile->filled == 1 && heading->hint == HINT_TIME_UNIT);
	return is_called_time(column) && has_trend &&
	       (is_first || profile->filled >= ROWS_THAT_SHOW_A_TREND);
}

/* "Time I [A]" beside "I [A]" is that channel's time. The unit in its name is the channel's. */
static void adopt_time_of(Column *column, const Column *neighbour)
{
	const char *channel = neighbour->heading.full_name;

	if (column->heading.hint != HINT_TIME_WORD || !channel || !rises(&column->profile))
		return;

	g_autoptr(GString) name = g_string_new(column->heading.full_name);
	g_autofree char *lower_name = g_ascii_strdown(name->str, -1);
	g_autofree char *lower_channel = g_ascii_strdown(channel, -1);
	/* From the end, since a channel called I or T is also a part of "Time". */
	const char *found = g_strrstr(lower_name, lower_channel);

	if (!found)
		return;
	g_string_erase(name, found - lower_name, (gssize)strlen(channel));

	g_auto(Heading) rest =
		heading_read(cell_of(g_strstrip(g_strdelimit(name->str, "-_:", ' '))));

	if (rest.hint == HINT_TIME) {
		column->heading.hint = HINT_TIME;
		column->heading.unit = rest.unit;
	}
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
	return overlaps &&
	       (hint == HINT_TIME || hint == HINT_TIME_WORD ||
	        (alternates && !time->heading.hint &&
	         (is_copy || (g_str_has_prefix(name, "t_") && g_str_has_prefix(time_name, "t_")))));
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

	adopt_time_of(&schema->columns[0], &schema->columns[1]);
	adopt_time_of(&schema->columns[1], &schema->columns[0]);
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

static bool add_time_columns(Schema *schema, Column *time, bool has_index, GError **error)
{
	const CsvOptions *options = schema->options;
	CsvClock clock = clocks_choose(schema, time);

	clock.joins_segments = schema->axis.has_segments;
	clock.counts_down = has_index && falls(&time->profile);
	if (clock.counts_down)
		column_notice(time, "is a time that counts down beside a rising index; the rows "
		                    "keep their order and their step");
	clocks_add(schema, time, clock);
	clocks_join_milliseconds(schema, time);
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
		clocks_add(schema, other, clock);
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
		clocks_add(schema, index, (CsvClock){ CLOCK_OF_SAMPLES, .unit = NO_UNIT });
	return true;
}
