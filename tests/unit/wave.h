/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Draws levels as runs, and feeds them to a protocol in any split. */
#pragma once

#include "runs/run.h"

typedef struct {
	GArray *runs;
	uint64_t levels, length;
	double now; /* in samples; edges are rounded down */
} Wave;

Wave wave_new(uint64_t levels);
void wave_clear(Wave *wave);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Wave, wave_clear)

void wave_set(Wave *wave, uint64_t lines, bool level);
void wave_wait(Wave *wave, double samples);
/* Sets the lines, and waits. */
void wave_hold(Wave *wave, uint64_t lines, bool level, double samples);

/* Drops all but the first samples. */
void wave_cut(Wave *wave, uint64_t length);

/* Changes some of the lines at random, for times up to `longest`. */
void wave_add_noise(Wave *wave, GRand *random, uint64_t lines, int changes, double longest);

typedef void RunFeeder(void *machine, const NarrowRun *runs, size_t count);

/*
 * Without `random`, in one call. Otherwise in many, with runs cut up, empty ones among them, and
 * changes in the top bit of the levels, which no test may use as a line.
 */
void wave_feed(const Wave *wave, GRand *random, RunFeeder *feed, void *machine);

/* A number from 0 to `end - 1`. */
unsigned random_below(GRand *random, unsigned end);
