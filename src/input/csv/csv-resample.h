/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Interpolates analog rows with uneven steps, as a simulator writes them, onto an even grid. */
#pragma once

#include "input/csv/csv-layout.h"
#include "input/csv/timed-rows.h"
#include "input/stages/pipeline.h"

/* The rows must span some time. */
bool csv_resample(const CsvLayout *layout, const CsvOptions *options, const TimedRows *rows,
                  Pipeline *pipeline, GError **error);
