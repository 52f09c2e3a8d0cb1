/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A reader's view of the stages that all formats share:
 *
 *     signals -> window -> threshold -> time base -> feed -> bus
 *
 * The reader declares its channels, then says how it counts time, then hands on samples. It never
 * waits: what the client cannot take yet is held in the stages.
 */
#pragma once

#include "input/stages/channel-plan.h"
#include "input/stages/marks.h"
#include "input/stages/selection.h"
#include "input/stages/shared-options.h"
#include "input/timebase/rate-choice.h"

typedef struct Pipeline Pipeline;

const SharedOptions *pipeline_options(const Pipeline *pipeline);
const ClientLimits *pipeline_limits(const Pipeline *pipeline);

/*
 * First, the channels.
 */

/* The Picks that signals= and the client's limits leave, in the list's order; or NULL. */
GArray *pipeline_choose_signals(Pipeline *pipeline, const SignalList *list, GError **error);

/*
 * Takes over the plan of the chosen channels, as the file has them: thresholds come later. All
 * that the reader hands on has the plan's shape.
 */
bool pipeline_declare(Pipeline *pipeline, ChannelPlan *plan, GError **error);
const SampleShape *pipeline_shape(const Pipeline *pipeline);

/* How many of the first runs set the automatic hysteresis, in place of the default. */
void pipeline_set_first_runs(Pipeline *pipeline, uint64_t count);

/*
 * Second, one of these two. They fail if skip= or stop= cannot be applied.
 */

/*
 * Runs are measured in samples at `rate`, which is 0 if unknown and need not be whole. With
 * `count`, the samples to come (0: unknown), a file that is too large for the client gets a lower
 * rate from the time base.
 */
bool pipeline_begin_samples(Pipeline *pipeline, double rate, uint64_t count, GError **error);

/* Runs are measured in ticks, from `first_tick` on, and the time base chooses the rate. */
bool pipeline_begin_ticks(Pipeline *pipeline, const TimeFacts *facts, uint64_t first_tick,
                          GError **error);

/* After pipeline_begin_samples(): refuses at once a length that the client cannot take. */
bool pipeline_check_length(Pipeline *pipeline, double samples, const char *remedy, GError **error);

/*
 * Third, the samples. Those outside the window are dropped here, so a reader may ignore it.
 */

/* Takes runs whose lengths are not 0. */
RunSink pipeline_sink(Pipeline *pipeline);

/*
 * After pipeline_begin_samples(): samples of the shape's unit size, and as many values for each
 * analog channel. They may be overwritten. The shape must have no trigger marks.
 */
bool pipeline_send_block(Pipeline *pipeline, uint8_t *logic, float *const *analog, size_t count,
                         GError **error);

/*
 * An analog channel, or ALL_LOGIC, has no further samples, and what is handed on for it is dropped.
 * Returns false if that cannot be, as the stages hold samples back or mix the channels.
 */
bool pipeline_end_channel(Pipeline *pipeline, size_t channel);

/* A state that begins at the very end, and gets one sample. */
void pipeline_send_last_state(Pipeline *pipeline, const uint64_t *state);

/*
 * The file has ended at a change: decoders see its last levels go on for this long, unless the
 * import is cut short.
 */
void pipeline_set_tail(Pipeline *pipeline, double seconds);

/* Takes the start time, frames and trigger marks. */
Marks *pipeline_marks(Pipeline *pipeline);

/* The part that is wanted, in the runs' unit. `stop` is UINT64_MAX if all the rest is. */
typedef struct {
	uint64_t start, stop;
} Span;

Span pipeline_window(const Pipeline *pipeline);

/* Passes over `length` samples or ticks, which must all lie before the window. */
void pipeline_skip(Pipeline *pipeline, uint64_t length);

/* False once the window is past, the user has interrupted, or the client has had enough. */
bool pipeline_wants_more(const Pipeline *pipeline);

/* For a reader that holds its samples back, and sees by itself that it has passed stop=. */
void pipeline_end_reading(Pipeline *pipeline);
