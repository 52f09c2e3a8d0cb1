/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The VCD input format. */
#pragma once

#include "input/format.h"

extern const InputFormat vcd_input;
