/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The CSV input format. */
#pragma once

#include "input/format.h"

extern const InputFormat csv_input;
