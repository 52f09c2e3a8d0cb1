/* SPDX-License-Identifier: GPL-3.0-or-later */
/* All that an inspection has found, and the forms in which it is written. */
#pragma once

#include "output/inspect/report/advice.h"

typedef struct {
	const Survey *survey;
	const Identification *identification;
	const GArray *advice; /* Advice */
} Report;

/* A screen for people, however many channels there are. */
void write_text_report(TextOut *out, const Report *report);

/* One object, with every channel. */
void write_json_report(TextOut *out, const Report *report);

/* PulseView's set-up file (.pvs), with a decoder for each Finding. */
void write_setup_file(TextOut *out, const GPtrArray *findings);
