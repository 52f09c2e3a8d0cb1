/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A table as JSON lines: an object for each row. */
#pragma once

#include "output/writer.h"

extern const OutputFormat jsonl_output;
