/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives a layout's columns their channels. */
#pragma once

#include "input/csv/csv-layout.h"
#include "input/stages/pipeline.h"

/* Ignores the columns that are not chosen, places the others in the state, and fills in `plan`. */
bool csv_channels_assign(CsvLayout *layout, const CsvOptions *options, Pipeline *pipeline,
                         ChannelPlan *plan, GError **error);
