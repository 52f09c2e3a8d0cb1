/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The output format of sigrok's own .sr files. */
#pragma once

#include "output/writer.h"

extern const OutputFormat srzip_output;
