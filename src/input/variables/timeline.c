/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/variables/timeline.h"

#include <inttypes.h>

#include "base/error.h"

static uint64_t downsample_of(const Timeline *timeline)
{
	return MAX(1, pipeline_options(timeline->pipeline)->downsample);
}

/* Takes out whole samples only, so that later changes keep their place within a sample. */
static void shorten_gaps(Timeline *timeline, uint64_t *runs, size_t count)
{
	uint64_t factor = downsample_of(timeline);

	for (; count; count--, runs += timeline->batch.run_words) {
		uint64_t partial = timeline->phase + runs[RUN_LENGTH] % factor;
		uint64_t samples = runs[RUN_LENGTH] / factor + partial / factor;
		uint64_t excess = (samples - MIN(samples, timeline->longest_gap)) * factor;

		runs[RUN_LENGTH] -= excess;
		timeline->taken_out += excess;
		timeline->phase = partial % factor;
	}
}

static bool pass_on(void *data, uint64_t *runs, size_t count, GError **error)
{
	Timeline *timeline = data;
	RunSink next = pipeline_sink(timeline->pipeline);

	if (timeline->longest_gap)
		shorten_gaps(timeline, runs, count);
	return next.take(next.data, runs, count, error);
}

static bool take_batch(void *data, uint64_t *runs, size_t count, GError **error)
{
	Timeline *timeline = data;

	return provisional_take(timeline->provisional, runs, count, timeline->done, error);
}

void timeline_init(Timeline *timeline, Pipeline *pipeline, const TimeFacts *facts,
                   const GivenTime *compress)
{
	const SampleShape *shape = pipeline_shape(pipeline);

	*timeline = (Timeline){ .pipeline = pipeline, .facts = *facts };
	if (compress->is_given)
		timeline->longest_gap =
			given_time_ticks(compress, ratio_exact_value(facts->ticks_per_second));
	if (given_time_has_unit(compress))
		timeline->longest_gap = MAX(1, timeline->longest_gap / downsample_of(timeline));
	timeline->state = g_new0(uint64_t, shape_state_words(shape) + 1);
	timeline->provisional = provisional_new(shape, (RunSink){ pass_on, timeline });
	run_batch_init(&timeline->batch, shape, (RunSink){ take_batch, timeline });
}

void timeline_clear(Timeline *timeline)
{
	g_clear_pointer(&timeline->state, g_free);
	g_clear_pointer(&timeline->provisional, provisional_free);
	run_batch_clear(&timeline->batch);
}

uint64_t timeline_start(const Timeline *timeline, uint64_t first_time)
{
	const GivenTime *skip = &pipeline_options(timeline->pipeline)->skip;

	return skip->is_given
	               ? given_time_ticks(skip, ratio_exact_value(timeline->facts.ticks_per_second))
	               : first_time;
}

static bool begin(Timeline *timeline, uint64_t first_time, GError **error)
{
	uint64_t start = timeline_start(timeline, first_time);

	if (!pipeline_begin_ticks(timeline->pipeline, &timeline->facts, start, error))
		return false;
	timeline->has_begun = true;
	timeline->done = timeline->start = start;
	timeline->stop = pipeline_window(timeline->pipeline).stop;
	timeline->phase = start % downsample_of(timeline);
	return true;
}

bool timeline_move(Timeline *timeline, uint64_t time, GError **error)
{
	if (!timeline->has_begun && !begin(timeline, time, error))
		return false;
	timeline->has_values &= time == timeline->now;
	timeline->has_stopped = timeline_stops_at(timeline, time);
	timeline->now = time;
	if (timeline->has_stopped)
		pipeline_end_reading(timeline->pipeline);
	return timeline_run_to(timeline, MIN(time, timeline->stop), error);
}

bool timeline_note_value(Timeline *timeline, GError **error)
{
	timeline->has_values = true;
	return timeline->has_begun || begin(timeline, 0, error);
}

/* A mark's place depends on how much the gaps before it are shortened. */
static bool prepare_mark(Timeline *timeline, GError **error)
{
	return (timeline->has_begun || begin(timeline, 0, error)) &&
	       (!timeline->longest_gap || run_batch_flush(&timeline->batch, error));
}

bool timeline_begin_frame(Timeline *timeline, uint64_t true_start, GError **error)
{
	if (!prepare_mark(timeline, error))
		return false;
	marks_add_frame(pipeline_marks(timeline->pipeline), timeline->now - timeline->taken_out,
	                true_start - MIN(true_start, timeline->taken_out));
	return true;
}

bool timeline_mark_trigger(Timeline *timeline, GError **error)
{
	if (!prepare_mark(timeline, error))
		return false;
	marks_add_trigger(pipeline_marks(timeline->pipeline), timeline->now - timeline->taken_out);
	return true;
}

bool timeline_finish(Timeline *timeline, GError **error)
{
	if (!timeline->has_begun)
		return fail(error, ERROR_DATA,
		            "the file declares its signals, but holds no values");
	if (timeline->now < timeline->start)
		return fail(error, ERROR_ARGUMENT,
		            "skip=%" PRIu64 " is after the file's end at tick %" PRIu64,
		            timeline->start, timeline->now);
	if (!run_batch_flush(&timeline->batch, error) ||
	    !provisional_finish(timeline->provisional, timeline->state, timeline->done, error))
		return false;
	if (timeline->has_values || timeline->done == timeline->start)
		pipeline_send_last_state(timeline->pipeline, timeline->state);
	return true;
}
