/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What a file says about its samples' place in time: when it started, where its frames begin, and
 * where it was triggered. The marks wait in a queue beside the samples, so that no stage has to
 * look for them in a run or a block.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define NO_MARK UINT64_MAX

/* A frame lasts until the next begins. */
typedef enum { MARK_FRAME, MARK_TRIGGER } MarkKind;

typedef struct {
	uint64_t position; /* from the first sample or tick that is imported; or NO_MARK */
	int64_t lead;      /* of a frame: its true start less its position */
	MarkKind kind;
} Mark;

typedef struct {
	bool is_known;
	int64_t ns;          /* of the file's time 0, since 1970 in UTC */
	long double skipped; /* seconds from there to position 0 */
} StartTime;

typedef struct Marks Marks;

Marks *marks_new(void);
void marks_free(Marks *marks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Marks, marks_free)

/* The part of the file that is imported, in samples or ticks. `per_second` is 0 if unknown. */
void marks_set_window(Marks *marks, uint64_t start, uint64_t stop, long double per_second);

/* For a reader whose file says when its time 0 was. */
void marks_set_start_time(Marks *marks, int64_t ns);
/* The same in seconds. A time that cannot be held, past the year 2262, is left out. */
void marks_set_start_seconds(Marks *marks, long double seconds);

/*
 * For a reader, in the unit of its runs and counted as in the file. It adds marks in order, once it
 * has begun its samples or ticks, and each before it hands on the sample at that position.
 */
void marks_add_frame(Marks *marks, uint64_t position, uint64_t true_start);
void marks_add_trigger(Marks *marks, uint64_t position);

/*
 * For the stages.
 */

StartTime *marks_start_time(Marks *marks);

/* Adds a mark that has been placed already. */
void marks_append(Marks *marks, const Mark *mark);

/* The oldest mark. The pointer stays valid, and shows the next after marks_drop_first(). */
const Mark *marks_first(const Marks *marks);
void marks_drop_first(Marks *marks);

/* Whether the temporary file, which many marks need, has worked so far. */
bool marks_check(const Marks *marks, GError **error);
