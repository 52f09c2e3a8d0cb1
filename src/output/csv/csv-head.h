/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The comments and the row of labels that a CSV export starts with. */
#pragma once

#include "output/csv/csv-style.h"

/* Returns the number of lines. */
unsigned csv_head_write(const Recording *recording, const CsvStyle *style, const TimeColumn *time);
