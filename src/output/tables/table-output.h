/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A table as CSV, with the same columns whatever is decoded. */
#pragma once

#include "output/writer.h"

extern const OutputFormat table_output;
