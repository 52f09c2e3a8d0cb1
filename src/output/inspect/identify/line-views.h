/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The ways in which the lines are looked at, one after the other. */
#pragma once

#include "output/inspect/identify/line.h"

typedef enum {
	VIEW_AS_CAPTURED,
	/* A select line's short rests may look like spikes, so it is first left alone. */
	VIEW_WITH_CLEAN_CLOCKS,
	VIEW_WITHOUT_SPIKES,
	/* The last edges of the busy lines that are on no bus: they may have floated at first. */
	VIEW_OF_END,
	VIEW_KINDS
} ViewKind;

typedef struct {
	GPtrArray *lines;     /* Line */
	GPtrArray *own_edges; /* GArray */
} LineView;

/* Returns NULL if the view would show nothing new. `findings` are those so far. */
LineView *line_view_new(const GArray *lines, ViewKind kind, const GPtrArray *findings,
                        uint64_t samplerate);
void line_view_free(LineView *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LineView, line_view_free)
