/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/vcd/vcd-timeline.h"

#include <inttypes.h>

#include "base/error.h"

/* Takes out whole samples only, so that later changes keep their place within a sample. */
static void shorten_gaps(VcdTimeline *timeline, uint64_t *runs, size_t count)
{
	uint64_t factor = MAX(1, timeline->facts.downsample);

	for (; count; count--, runs += timeline->batch.run_words) {
		uint64_t partial = timeline->phase + runs[RUN_LENGTH] % factor;
		uint64_t samples = runs[RUN_LENGTH] / factor + partial / factor;

		if (samples > timeline->window.longest_gap)
			runs[RUN_LENGTH] -= (samples - timeline->window.longest_gap) * factor;
		timeline->phase = partial % factor;
	}
}

static bool pass_on(void *data, uint64_t *runs, size_t count, GError **error)
{
	VcdTimeline *timeline = data;
	RunSink next = timebase_sink(timeline->timebase);

	if (timeline->window.longest_gap)
		shorten_gaps(timeline, runs, count);
	timeline->has_failed = !next.take(next.data, runs, count, error);
	return !timeline->has_failed;
}

void vcd_timeline_init(VcdTimeline *timeline, const VcdWindow *window, const TimeFacts *facts,
                       Feed *feed)
{
	*timeline = (VcdTimeline){ .window = *window, .facts = *facts, .feed = feed };
	timeline->state = g_new0(uint64_t, shape_state_words(feed_shape(feed)) + 1);
	run_batch_init(&timeline->batch, feed_shape(feed), (RunSink){ pass_on, timeline });
}

void vcd_timeline_clear(VcdTimeline *timeline)
{
	g_clear_pointer(&timeline->state, g_free);
	g_clear_pointer(&timeline->timebase, timebase_free);
	run_batch_clear(&timeline->batch);
}

static void begin(VcdTimeline *timeline, uint64_t first_time)
{
	if (!timeline->window.has_start)
		timeline->window.start = first_time;
	timeline->done = timeline->window.start;
	timeline->phase = timeline->done % MAX(1, timeline->facts.downsample);
	timeline->timebase = timebase_new(&timeline->facts, timeline->done, timeline->feed);
}

bool vcd_timeline_move(VcdTimeline *timeline, uint64_t time, GError **error)
{
	if (!timeline->timebase)
		begin(timeline, time);
	timeline->has_values &= time == timeline->now;
	timeline->has_stopped =
		time >= timeline->window.stop && timeline->window.stop != UINT64_MAX;
	timeline->now = time;
	return vcd_timeline_run_to(timeline, MIN(time, timeline->window.stop), error);
}

void vcd_timeline_note_value(VcdTimeline *timeline)
{
	if (!timeline->timebase)
		begin(timeline, 0);
	timeline->has_values = true;
}

bool vcd_timeline_finish(VcdTimeline *timeline, GError **error)
{
	const VcdWindow *window = &timeline->window;
	bool has_runs = timeline->done > window->start;

	if (timeline->has_failed)
		return true;
	if (!timeline->timebase)
		return fail(error, ERROR_DATA,
		            "the file declares its signals, but holds no values");
	if (!has_runs && timeline->has_stopped)
		return fail(error, ERROR_ARGUMENT,
		            "stop=%" PRIu64 " is not after the start at tick %" PRIu64,
		            window->stop, window->start);
	if (timeline->now < window->start)
		return fail(error, ERROR_ARGUMENT,
		            "skip=%" PRIu64 " is after the file's end at tick %" PRIu64,
		            window->start, timeline->now);
	return run_batch_flush(&timeline->batch, error) &&
	       timebase_finish(timeline->timebase,
	                       timeline->has_values || !has_runs ? timeline->state : NULL, error);
}
