/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * sigrok's own CSV, which keeps its channels' names in a comment
 * and leaves its time unit unsaid.
 */
#pragma once

#include "input/csv/csv-heading.h"

/* Corrects the headings, of which there is one for each of the outline's columns. */
void csv_sigrok_describe(const CsvOutline *outline, const CsvVendor *vendor, double stated_rate,
                         ColumnHeading *headings);
