/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Units as libsigrok prints them, "A" or "V AC RMS", which is how our own files state them. */
#pragma once

#include "bus/packets.h"

/* Sets the unit, its flags and its quantity; or leaves them, if the text is no such unit. */
bool sigrok_unit_read(const char *text, AnalogMeaning *meaning);
