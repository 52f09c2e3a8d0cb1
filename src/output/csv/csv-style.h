/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The options of the CSV output, and the time column that follows from them. */
#pragma once

#include "output/sample-clock.h"
#include "output/writer.h"

extern const OptionSpec csv_style_specs[];

typedef enum { LABEL_UNITS, LABEL_CHANNEL, LABEL_OFF } LabelKind;

/* Texts live as long as the Options. */
typedef struct {
	const char *separator, *record_end, *frame_start, *comment_leader, *gnuplot_path;
	LabelKind label;
	bool has_header, has_time, has_trigger, dedups, scales_plot;
} CsvStyle;

bool csv_style_read(const Options *options, CsvStyle *style, GError **error);

typedef struct {
	const char *unit_name, *unit_symbol;
	unsigned decimals;
	SampleClock clock; /* counts the last decimal */
} TimeColumn;

/* As in sigrok, the unit is the coarsest of ms, us and so on that is not longer than a sample. */
TimeColumn csv_time_column(uint64_t samplerate);
