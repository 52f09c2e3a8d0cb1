/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The writer that all formats of rows share: it decodes the samples, and puts the rows in order. */
#pragma once

#include "output/tables/row-format.h"

/* The client's side saves the samples. */
#define TABLE_SAMPLES_ID "samples"
#define TABLE_SAMPLES_OPTION                                                                       \
	{                                                                                          \
		TABLE_SAMPLES_ID, "Samples", "Save the capture to this file as well", OPTION_TEXT, \
			"", NULL                                                                   \
	}

void *table_open(const RowFormat *format, const Recording *recording, const Options *options,
                 GError **error);
void table_close(void *writer);
bool table_write_logic(void *writer, const Samples *samples, GError **error);
bool table_write_analog(void *writer, size_t channel, const Samples *values, GError **error);
bool table_write_event(void *writer, int type, GError **error);
void table_write_annotation(void *writer, const TableAnnotation *annotation);
bool table_end(void *writer, GError **error);

/* The members of an OutputFormat that are the same for all tables. */
#define TABLE_WRITER                                                                               \
	.takes_tail = true, .is_report = true, .close = table_close,                               \
	.write_logic = table_write_logic, .write_analog = table_write_analog,                      \
	.write_event = table_write_event, .write_annotation = table_write_annotation,              \
	.end = table_end
