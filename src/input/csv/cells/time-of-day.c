/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/cells/time-of-day.h"

#include "input/numbers/cursor.h"

enum { MINUTE = 60, HOUR = 3600, MONTHS = 12, THIS_CENTURY = 2000 };

/* Returns how many digits it read. */
static size_t read_field(Cursor *cursor, size_t most_digits, unsigned *value)
{
	size_t digits = 0;

	for (*value = 0;
	     digits < most_digits && cursor->at < cursor->end && g_ascii_isdigit(*cursor->at);
	     digits++)
		*value = *value * 10 + (unsigned)(*cursor->at++ - '0');
	return digits;
}

static bool read_month_name(Cursor *cursor, unsigned *month)
{
	static const char *const names[] = { "jan", "feb", "mar", "apr", "may", "jun",
		                             "jul", "aug", "sep", "oct", "nov", "dec" };

	for (*month = MONTHS; *month && !skip_word(cursor, names[*month - 1]);)
		--*month;
	while (*month && cursor->at < cursor->end && g_ascii_isalpha(*cursor->at))
		cursor->at++;
	return *month;
}

static bool read_date(Cursor *cursor, TimeOfDay *time)
{
	Cursor after = *cursor;
	size_t first_digits = read_field(&after, 4, &time->date[0]);
	char mark = skip_one_of(&after, "-/. ");
	bool is_named = first_digits && mark && read_month_name(&after, &time->date[1]);

	if (!first_digits || !mark ||
	    (!is_named && (mark == ' ' || !read_field(&after, 2, &time->date[1]))) ||
	    skip_one_of(&after, "-/. ") != mark || !read_field(&after, 4, &time->date[2]))
		return false;
	time->date_form = first_digits == 4         ? YEAR_FIRST
	                  : mark == '.' || is_named ? DAY_FIRST
	                                            : YEAR_LAST;
	*cursor = after;
	return true;
}

static void read_fraction(Cursor *cursor, Decimal *fraction)
{
	for (unsigned digit; read_field(cursor, 1, &digit);) {
		if (fraction->exponent > -MAX_POWER_OF_TEN) {
			fraction->digits = fraction->digits * 10 + digit;
			fraction->exponent--;
		}
	}
}

static bool read_clock_time(Cursor *cursor, TimeOfDay *time)
{
	unsigned fields[3] = { 0 };
	size_t count = 0;

	do {
		time->seconds_text = cursor->at;
		if (read_field(cursor, 2, &fields[count]) < (count ? 2 : 1) ||
		    (count && fields[count] > MINUTE))
			return false;
	} while (++count < 3 && skip_one_of(cursor, ":"));

	/* Some terminal programs write 12:00:00:250, and spreadsheets 06:06.2 without the hours. */
	char mark = skip_one_of(cursor, ".,:");

	if (mark)
		read_fraction(cursor, &time->fraction);
	time->lacks_hours = count == 2 && mark;
	time->seconds_text = count == 3 || mark ? time->seconds_text : NULL;
	time->seconds = (int64_t)fields[0] * MINUTE + fields[1];
	if (!time->lacks_hours)
		time->seconds = time->seconds * MINUTE + fields[2];
	return count >= 2 && (mark != ':' || time->fraction.exponent == -3);
}

/* AM or PM, or a time zone. */
static bool read_suffix(Cursor *cursor, TimeOfDay *time)
{
	unsigned hours, minutes;

	while (skip_one_of(cursor, " \t") || skip_word(cursor, "\u00a0") ||
	       skip_word(cursor, "\u202f"))
		;

	bool is_afternoon = skip_word(cursor, "pm");

	if (is_afternoon || skip_word(cursor, "am"))
		time->seconds =
			time->seconds % (INT64_C(12) * HOUR) + (is_afternoon ? 12 * HOUR : 0);
	time->has_zone = cursor->at < cursor->end;
	if (!time->has_zone || skip_word(cursor, "z") || skip_word(cursor, "utc"))
		return true;

	char sign = skip_one_of(cursor, "+-");

	if (!sign || read_field(cursor, 2, &hours) != 2)
		return false;
	skip_one_of(cursor, ":");
	read_field(cursor, 2, &minutes);
	time->seconds -= (sign == '-' ? -1 : 1) * (int64_t)(hours * HOUR + minutes * MINUTE);
	return true;
}

bool time_of_day_read(const char *text, size_t size, TimeOfDay *time)
{
	Cursor cursor = { text, text + size };

	*time = (TimeOfDay){ .date_form = NO_DATE };
	if (read_date(&cursor, time) && !skip_one_of(&cursor, "Tt"))
		while (cursor.at < cursor.end && !g_ascii_isalnum(*cursor.at))
			cursor.at++;

	/* pandas writes a duration as "2 days 00:00:01.5". */
	Cursor after_days = cursor;
	unsigned days;
	bool has_days = read_field(&after_days, 6, &days) && skip_word(&after_days, " days ");

	cursor = has_days ? after_days : cursor;
	if (!read_clock_time(&cursor, time) || !read_suffix(&cursor, time))
		return false;
	time->seconds += has_days ? (int64_t)days * 24 * HOUR : 0;
	return cursor.at == cursor.end;
}

bool time_of_day_read_date(const char *text, size_t size, TimeOfDay *time)
{
	Cursor cursor = { text, text + size };

	*time = (TimeOfDay){ .date_form = NO_DATE };
	return read_date(&cursor, time) && cursor.at == cursor.end;
}

DateOrder time_of_day_date_order(const TimeOfDay *time)
{
	if (time->date_form != YEAR_LAST || MAX(time->date[0], time->date[1]) <= MONTHS)
		return DATES_UNKNOWN;
	return time->date[0] > MONTHS ? DATES_DAY_FIRST : DATES_MONTH_FIRST;
}

bool time_of_day_count_days(const TimeOfDay *time, DateOrder order, int64_t *days)
{
	bool is_month_first = time->date_form == YEAR_LAST && order == DATES_MONTH_FIRST;
	bool is_year_first = time->date_form == YEAR_FIRST;
	unsigned year = time->date[is_year_first ? 0 : 2], month = time->date[!is_month_first];
	unsigned day = time->date[is_year_first ? 2 : is_month_first];
	GDate date;

	year += year < 100 ? THIS_CENTURY : 0;
	if (day > 31 || month > MONTHS || !g_date_valid_dmy((GDateDay)day, month, (GDateYear)year))
		return false;
	g_date_clear(&date, 1);
	g_date_set_dmy(&date, (GDateDay)day, month, (GDateYear)year);
	*days = g_date_get_julian(&date);
	return true;
}
