/* SPDX-License-Identifier: GPL-3.0-or-later */
/* sigrok-cli would read and parse by turns, and wait in read() through Ctrl-C, so we read its file.
 */
#pragma once

#include "overlay/inputs/client-file.h"

extern const InputTakeover cli_input_takeover;
