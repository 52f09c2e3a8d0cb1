/* SPDX-License-Identifier: GPL-3.0-or-later */
#pragma once

#include "input/format.h"

/* NULL if no format of ours has that id. */
const InputFormat *input_format_named(const char *id);
