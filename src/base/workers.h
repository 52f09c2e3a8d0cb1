/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Threads that do jobs in the order of their coming, for one caller that waits for each in turn. */
#pragma once

#include <stdbool.h>

/* The first member of a job's own struct. Until it is done, that belongs to whoever runs it. */
typedef struct {
	bool is_pending;
} Job;

/* `thread` is 0 for the caller's, and counts the others from 1. */
typedef void JobFunction(void *data, Job *job, unsigned thread);

typedef struct Workers Workers;

Workers *workers_new(JobFunction *run, void *data);

/* Waits for the jobs that have begun, and drops the others. */
void workers_free(Workers *workers);

/* Starts threads until there are `count`. */
void workers_hire(Workers *workers, unsigned count);

void workers_add(Workers *workers, Job *job);

/* With `helps`, the caller does waiting jobs meanwhile, and so needs no other thread. */
void workers_wait(Workers *workers, const Job *job, bool helps);
