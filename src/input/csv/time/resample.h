/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Interpolates a table's rows at other times than their own. */
#pragma once

#include "input/csv/time/timed-rows.h"

/*
 * Hands on uneven rows, which must span some time, as even samples. Analog values are interpolated,
 * and levels hold.
 */
bool resample_evenly(const CsvTiming *timing, GError **error);

/* Replaces rows that have several time columns with a row for each time that any of them has. */
bool resample_on_one_axis(CsvTiming *timing, GError **error);
