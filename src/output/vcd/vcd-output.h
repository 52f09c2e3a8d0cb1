/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The VCD output format. */
#pragma once

#include "output/writer.h"

extern const OutputFormat vcd_output;
