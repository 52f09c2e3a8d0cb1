/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The window: the part of a file's time that skip= and stop= leave. */
#pragma once

#include "input/stages/shared-options.h"
#include "runs/run.h"

/* All times are in the unit of the runs: samples, or ticks. */
typedef struct {
	uint64_t start;
	uint64_t stop;     /* UINT64_MAX: none */
	uint64_t position; /* of the next run */
	bool is_limited;   /* skip= or stop= is given */
	bool has_begun;    /* some run has reached into the window */
	const char *unit;  /* for messages */
} Window;

#define OPEN_WINDOW ((Window){ .stop = UINT64_MAX })

/*
 * `position` is the time of the first run. `per_second` is 0 if the file has no rate, and `unit` is
 * "sample" or "tick".
 */
bool window_init(Window *window, const SharedOptions *options, long double per_second,
                 uint64_t position, const char *unit, GError **error);

/*
 * Moves the position past a run of this length. Returns how much of the run lies inside the window,
 * and sets `*before` to how much of it lies before the window's start.
 */
uint64_t window_advance(Window *window, uint64_t length, uint64_t *before);

/*
 * Moves the position past some runs, and shortens those that cross the window's bounds. Points
 * `*runs` at the first run inside the window, and returns how many are inside.
 */
size_t window_cut_runs(Window *window, uint64_t **runs, size_t count, size_t run_words);

static inline bool window_is_past(const Window *window)
{
	return window->stop != UINT64_MAX && window->position >= window->stop;
}

/* Fails if the file has ended before the window began. */
bool window_check_end(const Window *window, GError **error);
