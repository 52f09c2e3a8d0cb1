/* SPDX-License-Identifier: GPL-3.0-or-later */
/* In place of the samples: what each channel does, and which buses there are. */
#pragma once

#include "output/writer.h"

extern const OutputFormat inspect_output;
