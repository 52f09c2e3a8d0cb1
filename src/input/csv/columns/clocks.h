/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How a column that is known to hold times is read: its unit, its tick, and its parts nearby. */
#pragma once

#include "input/csv/columns/schema.h"

static inline bool column_has_time_unit(const Column *column)
{
	return unit_is_time(&column->heading.unit) || unit_is_time(&column->profile.cell_unit);
}

/* Gives a notice if the unit is a guess. */
CsvClock clocks_choose(const Schema *schema, const Column *time);

/* A date in a column of its own belongs to the time of day that follows it. */
void clocks_add(Schema *schema, Column *time, CsvClock clock);

/* Data loggers write "Time,ms": whole seconds, and the rest in a column of its own. */
void clocks_join_milliseconds(Schema *schema, const Column *time);
