/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Judges whether a table's rows are samples at an even rate. */
#pragma once

#include "input/csv/time/timed-rows.h"

/* The rows per second, or 0 if the rows are uneven. The rows must span some time. */
double spacing_even_rate(const CsvTiming *timing);
