/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-stamp.h"

enum { MINUTE = 60, HOUR = 3600, MONTHS = 12, THIS_CENTURY = 2000 };

typedef struct {
	const char *at, *end;
} Cursor;

/* Skips one of the letters and returns it; 0 if none is next. */
static char skip_one_of(Cursor *cursor, const char *letters)
{
	if (cursor->at == cursor->end || !*cursor->at || !strchr(letters, *cursor->at))
		return '\0';
	return *cursor->at++;
}

static size_t read_field(Cursor *cursor, size_t most_digits, unsigned *value)
{
	size_t digits = 0;

	for (*value = 0;
	     digits < most_digits && cursor->at < cursor->end && g_ascii_isdigit(*cursor->at);
	     digits++)
		*value = *value * 10 + (unsigned)(*cursor->at++ - '0');
	return digits;
}

static void read_date(Cursor *cursor, Stamp *stamp)
{
	Cursor after = *cursor;
	size_t first_digits = read_field(&after, 4, &stamp->date[0]);
	char mark = skip_one_of(&after, "-/.");

	if (!first_digits || !mark || !read_field(&after, 2, &stamp->date[1]) ||
	    skip_one_of(&after, "-/.") != mark || !read_field(&after, 4, &stamp->date[2]) ||
	    !skip_one_of(&after, "Tt _"))
		return;
	stamp->date_form = first_digits == 4 ? YEAR_FIRST : mark == '.' ? DAY_FIRST : YEAR_LAST;
	*cursor = after;
}

/* pandas writes a duration as "2 days 00:00:01.5". */
static int64_t read_days(Cursor *cursor)
{
	Cursor after = *cursor;
	unsigned days;

	if (!read_field(&after, 6, &days) ||
	    !cell_starts_with((Cell){ after.at, (size_t)(after.end - after.at), false }, " days "))
		return 0;
	cursor->at = after.at + strlen(" days ");
	return days;
}

static bool read_time_of_day(Cursor *cursor, Stamp *stamp)
{
	unsigned fields[3] = { 0 };
	size_t count = 0;

	do {
		if (read_field(cursor, 2, &fields[count]) < (count ? 2 : 1) ||
		    (count && fields[count] > MINUTE))
			return false;
	} while (++count < 3 && skip_one_of(cursor, ":"));

	bool has_fraction = cursor->at < cursor->end && (*cursor->at == '.' || *cursor->at == ',');
	unsigned milliseconds;

	if (has_fraction)
		cursor->at += decimal_read(cursor->at, (size_t)(cursor->end - cursor->at),
		                           (NumberStyle){ *cursor->at, 0 }, &stamp->fraction);
	/* Some terminal programs write 12:00:00:250. */
	if (!has_fraction && skip_one_of(cursor, ":")) {
		if (read_field(cursor, 3, &milliseconds) != 3)
			return false;
		stamp->fraction = (Decimal){ .digits = milliseconds, .exponent = -3 };
	}
	/* Spreadsheets write minutes and seconds as 06:06.2. */
	stamp->lacks_hours = count == 2 && has_fraction;
	if (stamp->lacks_hours)
		stamp->seconds = (int64_t)fields[0] * MINUTE + fields[1];
	else
		stamp->seconds =
			(int64_t)fields[0] * HOUR + (int64_t)fields[1] * MINUTE + fields[2];
	return count >= 2 && stamp->fraction.exponent <= 0;
}

static bool read_suffix(Cursor *cursor, Stamp *stamp)
{
	Cell rest = cell_trimmed((Cell){ cursor->at, (size_t)(cursor->end - cursor->at), false });
	unsigned hours, minutes;

	if (cell_is(rest, "am") || cell_is(rest, "pm")) {
		stamp->seconds = stamp->seconds % (INT64_C(12) * HOUR) +
		                 (cell_is(rest, "pm") ? 12 * HOUR : 0);
		return true;
	}
	if (!rest.size || cell_is(rest, "z") || cell_is(rest, "utc"))
		return true;
	cursor->at = rest.text;

	char sign = skip_one_of(cursor, "+-");

	if (!sign || read_field(cursor, 2, &hours) != 2)
		return false;
	skip_one_of(cursor, ":");
	read_field(cursor, 2, &minutes);
	stamp->seconds -= (sign == '-' ? -1 : 1) * (int64_t)(hours * HOUR + minutes * MINUTE);
	return cursor->at == cursor->end;
}

bool stamp_read(Cell cell, Stamp *stamp)
{
	Cursor cursor = { cell.text, cell.text + cell.size };

	*stamp = (Stamp){ .date_form = NO_DATE };
	read_date(&cursor, stamp);

	int64_t days = read_days(&cursor);

	if (!read_time_of_day(&cursor, stamp) || !read_suffix(&cursor, stamp))
		return false;
	stamp->seconds += days * 24 * HOUR;
	return true;
}

DateOrder stamp_date_order(const Stamp *stamp)
{
	if (stamp->date_form != YEAR_LAST)
		return DATES_UNKNOWN;
	return stamp->date[0] > MONTHS   ? DATES_DAY_FIRST
	       : stamp->date[1] > MONTHS ? DATES_MONTH_FIRST
	                                 : DATES_UNKNOWN;
}

bool stamp_day(const Stamp *stamp, DateOrder order, int64_t *day)
{
	bool is_month_first = stamp->date_form == YEAR_LAST && order == DATES_MONTH_FIRST;
	unsigned year = stamp->date[stamp->date_form == YEAR_FIRST ? 0 : 2];
	unsigned month = stamp->date[is_month_first ? 0 : 1];
	unsigned day_of_month = stamp->date[stamp->date_form == YEAR_FIRST ? 2
	                                    : is_month_first               ? 1
	                                                                   : 0];
	GDate date;

	year += year < 100 ? THIS_CENTURY : 0;
	if (day_of_month > 31 || month > MONTHS ||
	    !g_date_valid_dmy((GDateDay)day_of_month, month, (GDateYear)year))
		return false;
	g_date_clear(&date, 1);
	g_date_set_dmy(&date, (GDateDay)day_of_month, month, (GDateYear)year);
	*day = g_date_get_julian(&date);
	return true;
}
