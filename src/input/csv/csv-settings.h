/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The settings that instruments write above or beside their data. */
#pragma once

#include "input/csv/csv-outline.h"

/* Whether a row that starts with this cell is a setting, and so no row of names. */
bool csv_is_setting_name(Cell cell);

/* The samples per second that the file states, as a rate or an interval; or 0. */
double csv_stated_rate(const CsvOutline *outline, NumberStyle style);

/* The row in which a setting's name starts `column`; or NULL. */
const CsvRow *csv_find_setting(const CsvOutline *outline, size_t column, const char *name);
