/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The names of what edgewise adds to a .sr file. docs/captures.md describes it. */
#pragma once

#define SR_OWN_GROUP "edgewise"
#define SR_START_KEY "start"

/* Series of members, numbered from 1, that hold whole lines of text. */
#define SR_MARKS_PREFIX "edgewise-marks"
#define SR_UNITS_PREFIX "edgewise-units"

#define SR_FRAME_WORD "frame"
#define SR_TRIGGER_WORD "trigger"

/* What sigrok takes every analog channel for. It needs no line. */
#define SR_USUAL_UNIT "V DC"
