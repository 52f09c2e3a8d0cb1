/* SPDX-License-Identifier: GPL-3.0-or-later */
/* `edgewise --doctor`. */
#pragma once

#include <stdbool.h>

/*
 * Prints its findings, and returns whether there is nothing to
 * mend. The overlay must be preloaded.
 */
bool doctor_examine(const char *overlay_folder);
