/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The FST input: GTKWave's packed dump, which most free simulators write. */
#pragma once

#include "input/format.h"

extern const InputFormat fst_input;
