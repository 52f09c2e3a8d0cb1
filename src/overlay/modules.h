/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The table of modules. Each list ends with NULL. */
#pragma once

#include "hardware/driver.h"
#include "input/format.h"
#include "output/writer.h"

extern const Driver *const module_drivers[];

/* In the order in which they are tried on a file: the surest to recognise comes first. */
extern const InputFormat *const module_inputs[];

extern const OutputFormat *const module_outputs[];

/* NULL if no format of ours has that id, which may be NULL. */
const InputFormat *input_format_named(const char *id);
const OutputFormat *output_format_named(const char *id);
