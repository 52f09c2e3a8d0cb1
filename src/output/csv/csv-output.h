/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The CSV output format. */
#pragma once

#include "output/writer.h"

extern const OutputFormat csv_output;
