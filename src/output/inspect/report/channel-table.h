/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The channels' measurements as columns of text. */
#pragma once

#include "output/inspect/identify/identify.h"

void write_logic_table(TextOut *out, const Survey *survey, const Identification *identification);
void write_analog_table(TextOut *out, const Survey *survey);
