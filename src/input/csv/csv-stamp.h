/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Times of day, with or without a date: 2026-01-30T14:06:06.204+00:00, 30.01.2026 14:06, 2:06:06
 * PM.
 */
#pragma once

#include "input/csv/csv-record.h"

typedef struct {
	enum { NO_DATE, YEAR_FIRST, DAY_FIRST, YEAR_LAST } date_form; /* the last is ambiguous */
	unsigned date[3];                                             /* as written */
	int64_t seconds;                                              /* since midnight, in UTC */
	Decimal fraction;
	bool lacks_hours;
} Stamp;

bool stamp_read(Cell cell, Stamp *stamp);

/* Which order the date can only have; DATES_UNKNOWN if it could have both. */
DateOrder stamp_date_order(const Stamp *stamp);

/* A count of days. Fails if there is no such date. An unknown order is taken for day first. */
bool stamp_day(const Stamp *stamp, DateOrder order, int64_t *day);
