/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The gnuplot script that goes with a CSV export: `gnuplot -p -c SCRIPT DATA.csv`. */
#pragma once

#include "output/csv/csv-style.h"

typedef struct {
	float least, greatest;
} ValueRange;

/* `ranges` has one for each analog channel. */
bool csv_gnuplot_write(const Recording *recording, const CsvStyle *style, const ValueRange *ranges,
                       unsigned head_lines, GError **error);
