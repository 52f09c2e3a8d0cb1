/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The steps that fill in a schema's columns, in their order. Each has a file of its own. */
#pragma once

#include "input/csv/columns/schema.h"
#include "input/stages/pipeline.h"

/* Gathers what the file says about each column: in its headings, its settings and its cells. */
void columns_describe(Schema *schema);

/* Finds the columns that place the rows, which are times or else an index, and sets up clocks. */
bool columns_choose_times(Schema *schema, GError **error);

/* Decides which of the others are logic, buses or analog, and in which base a bus is written. */
bool columns_decide_kinds(Schema *schema, GError **error);

/* Ignores the columns that are not chosen, places the others in the state, and declares them. */
bool columns_declare_channels(Schema *schema, Pipeline *pipeline, GError **error);
