/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Makes PulseView's saving whole. It sends the output only its first frame, or a part of that, and
 * does not say which. So its samples are held back until their number tells: if they are all of
 * the first frame, they are written with their marks and the later frames. A part of one of
 * several frames is refused, as the user may have selected it in another.
 */
#pragma once

#include "overlay/clients/output-hooks.h"

extern const OutputHooks pulseview_output_hooks;
