/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps a waveform as its changes, compactly, until the rate has been settled. */
#pragma once

#include "runs/run.h"

/* Times are in ticks since the start. */
typedef struct {
	uint64_t duration;
	uint64_t changes;
	uint64_t first_change, last_change;
	uint64_t gap_divisor, least_gap; /* of the gaps between changes; 0 if there is none */
} ChangeFigures;

typedef struct ChangeLog ChangeLog;

ChangeLog *change_log_new(const SampleShape *shape);
void change_log_free(ChangeLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChangeLog, change_log_free)

/* From now on, every run counts as a change, even if its state is that of the one before. */
void change_log_keep_repeats(ChangeLog *log);

/* A run of length 0 can only be the last. */
void change_log_add(ChangeLog *log, const uint64_t *state, uint64_t length);

const ChangeFigures *change_log_figures(const ChangeLog *log);
size_t change_log_state_words(const ChangeLog *log);
uint64_t change_log_bytes(const ChangeLog *log);

/* Ends the adding, and goes to the start. Returns the state, which the calls below advance. */
const uint64_t *change_log_rewind(ChangeLog *log);

/* Each of these may be called once for every change. They advance apart from each other. */
uint64_t change_log_next_time(ChangeLog *log);
void change_log_next_state(ChangeLog *log);

/* Ends the adding, and gives `sink` a run for each state. The last must have a length. */
bool change_log_replay(ChangeLog *log, const SampleShape *shape, RunSink sink, GError **error);

/* Whether the temporary files have worked so far. */
bool change_log_check(const ChangeLog *log, GError **error);
