/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Times of day, with or without a date: "2026-01-30T14:06:06.204+00:00", "30.01.2026 14:06",
 * "2:06:06 PM". A new way of writing times is added here.
 */
#pragma once

#include "input/numbers/decimal.h"

typedef enum { DATES_UNKNOWN, DATES_DAY_FIRST, DATES_MONTH_FIRST } DateOrder;

typedef struct {
	enum { NO_DATE, YEAR_FIRST, DAY_FIRST, YEAR_LAST } date_form; /* the last is ambiguous */
	unsigned date[3];                                             /* as written */
	int64_t seconds;                                              /* since midnight, in UTC */
	Decimal fraction;
	bool lacks_hours, has_zone;
	const char *seconds_text; /* their two digits, then a mark and the fraction; or NULL */
} TimeOfDay;

/* The date may be in a cell of its own, with the separator and any quotes after it. */
bool time_of_day_read(const char *text, size_t size, TimeOfDay *time);

/* Reads a date and nothing else. */
bool time_of_day_read_date(const char *text, size_t size, TimeOfDay *time);

/* Which order the date can only have; DATES_UNKNOWN if it could have both. */
DateOrder time_of_day_date_order(const TimeOfDay *time);

/* A count of days. Fails if there is no such date. An unknown order is taken for day first. */
bool time_of_day_count_days(const TimeOfDay *time, DateOrder order, int64_t *days);
