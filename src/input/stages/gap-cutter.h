/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Cuts runs at the marks, for a filter that must not look across the gap between two frames. */
#pragma once

#include "input/stages/marks.h"
#include "runs/run.h"

typedef struct GapCutter GapCutter;

/* It takes each mark out of `marks` as the runs reach it. */
GapCutter *gap_cutter_new(const SampleShape *shape, Marks *marks);
void gap_cutter_free(GapCutter *cutter);

/* The marks that have been reached, for the stages after the filter. */
Marks *gap_cutter_marks(GapCutter *cutter);

/* Passes the marks that stand before the next sample. Returns whether there is a gap. */
bool gap_cutter_pass_marks(GapCutter *cutter);

/* Takes runs up to the next mark off `rest`, whose first run it may shorten. */
RunList gap_cutter_cut(GapCutter *cutter, RunList *rest);
