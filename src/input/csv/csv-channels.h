/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gives a layout's columns their channels. */
#pragma once

#include "input/csv/csv-layout.h"

/* Ignores the columns that are not chosen, places the others in the state, and fills in `plan`. */
bool csv_channels_assign(CsvLayout *layout, const CsvOptions *options, const ClientLimits *limits,
                         ChannelPlan *plan, GError **error);
