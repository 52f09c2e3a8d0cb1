/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Works out the schema from the head of a file: layout, then columns, then channels. */
#pragma once

#include "input/csv/columns/schema.h"
#include "input/stages/pipeline.h"

/* Declares the channels too. The head's text must outlive the schema. */
Schema *csv_detect(const FileHead *head, const CsvOptions *options, Pipeline *pipeline,
                   GError **error);

/* How many full rows of data the head has; 0 if it has none, or cannot be read. Says nothing. */
size_t csv_count_rows(const FileHead *head, const CsvOptions *options, size_t *columns);
