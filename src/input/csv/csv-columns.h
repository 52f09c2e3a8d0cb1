/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decides what each column is, from its heading, its contents and the user's options. */
#pragma once

#include "input/csv/csv-heading.h"
#include "input/csv/csv-layout.h"

/* Adds a column to the layout for each ColumnHeading, and sets up its clock. */
bool csv_columns_decide(CsvLayout *layout, const GArray *headings, const CsvOptions *options,
                        GError **error);
