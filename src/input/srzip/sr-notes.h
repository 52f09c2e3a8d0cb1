/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the members that edgewise adds to a .sr file: units, frames and trigger marks. */
#pragma once

#include "bus/packets.h"
#include "input/stages/marks.h"
#include "input/zip/archive.h"

/*
 * At damage, both keep what came before it and fail.
 */

/* `meanings` has one for each of the file's `count` channels. */
bool sr_notes_read_units(Archive *archive, AnalogMeaning *meanings, size_t count, GError **error);

/* Reads no further than to the sample `stop`. */
bool sr_notes_read_marks(Archive *archive, Marks *marks, uint64_t stop, GError **error);
