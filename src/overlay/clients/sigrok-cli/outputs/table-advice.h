/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Refuses a table that the other switches do not allow, and offers a command that works. */
#pragma once

#include "output/tables/row-format.h"

bool table_advice_check(const OutputFormat *format, const TablePlan *plan, GError **error);
