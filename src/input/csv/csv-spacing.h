/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Judges whether a CSV's rows are evenly spaced, allowing for how their times were printed. */
#pragma once

#include "input/csv/csv-layout.h"
#include "input/csv/timed-rows.h"

/* Sets `*rate` to the rows per second, or to 0 if they are not evenly spaced. */
bool csv_even_rate(const CsvLayout *layout, const TimedRows *rows, double *rate, GError **error);
