/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/timebase/timebase.h"

#include <math.h>

#include "runs/run-batch.h"

/* A file whose logged changes take less is seen whole first, so that it can be refused before any
 * sample. */
enum { BYTES_BEFORE_STREAMING = 128 << 10 };

struct Timebase {
	TimeFacts facts;
	uint64_t start;
	Feed *feed;
	ChangeLog *log; /* NULL once ticks stream through as samples */
	Marks *marks;   /* in ticks */
	Marks *placed_marks;
};

Timebase *timebase_new(const TimeFacts *facts, uint64_t start, Marks *marks, Feed *feed)
{
	Timebase *timebase = g_new(Timebase, 1);

	*timebase = (Timebase){ *facts, start,      feed, change_log_new(feed_shape(feed)),
		                marks,  marks_new() };
	return timebase;
}

void timebase_free(Timebase *timebase)
{
	if (!timebase)
		return;
	change_log_free(timebase->log);
	marks_free(timebase->placed_marks);
	g_free(timebase);
}

static bool set_timing(Timebase *timebase, const Sampling *sampling, GError **error)
{
	const TimeFacts *facts = &timebase->facts;
	Ratio steps = sampling->steps_per_tick;
	/* In this order the product stays exact for every usual rate. */
	long double rate = (long double)facts->ticks_per_second.numerator / steps.denominator *
	                   steps.numerator * sampling->samples_per_step /
	                   facts->ticks_per_second.denominator;
	uint64_t start = (uint64_t)roundl((long double)timebase->start * steps.numerator /
	                                  steps.denominator);

	*marks_start_time(timebase->placed_marks) = *marks_start_time(timebase->marks);
	return feed_set_timing(timebase->feed,
	                       &(FeedTiming){ (double)rate, facts->downsample, start,
	                                      facts->forced_rate != 0, timebase->placed_marks },
	                       error);
}

/*
 * Moves the marks up to `time` to their samples. That time has the sample `last`, and the change
 * before it the sample `first`, so that no mark gets to the other side of a change.
 */
static void place_marks(Timebase *timebase, const Sampling *sampling, uint64_t time, uint64_t first,
                        uint64_t last)
{
	long double per_tick =
		ratio_exact_value(sampling->steps_per_tick) * sampling->samples_per_step;

	for (const Mark *mark = marks_first(timebase->marks);
	     mark->position != NO_MARK && mark->position <= time;
	     marks_drop_first(timebase->marks)) {
		uint64_t own = sampling_place_bound(sampling, mark->position);
		long double lead = fminl(roundl((long double)mark->lead * per_tick), 0x1p62L);

		marks_append(timebase->placed_marks,
		             &(Mark){ mark->position == time ? last : CLAMP(own, first, last),
		                      (int64_t)fmaxl(lead, -0x1p62L), mark->kind });
	}
}

/* Once ticks stream through, each is one sample. */
static bool pass_marks(Timebase *timebase, GError **error)
{
	for (const Mark *mark = marks_first(timebase->marks); mark->position != NO_MARK;
	     marks_drop_first(timebase->marks))
		marks_append(timebase->placed_marks, mark);
	return marks_check(timebase->marks, error);
}

/* Sends the logged waveform. If a last sample follows, the last state need not get one here. */
static bool replay(Timebase *timebase, const Sampling *sampling, bool more_follows, GError **error)
{
	ChangeLog *log = timebase->log;
	const ChangeFigures *figures = change_log_figures(log);
	const uint64_t *state = change_log_rewind(log);
	uint64_t lead =
		sampling->anchor ? MAX(1, sampling_place_bound(sampling, sampling->anchor)) : 0;
	const Mark *mark = marks_first(timebase->marks);
	uint64_t placed = 0;
	g_auto(RunBatch) batch = { 0 };

	if (!set_timing(timebase, sampling, error))
		return false;
	run_batch_init(&batch, feed_shape(timebase->feed), feed_sink(timebase->feed));
	for (uint64_t i = 0; i < figures->changes; i++) {
		uint64_t time = change_log_next_time(log);
		uint64_t place = lead + sampling_place_change(sampling, time);
		bool is_crowded = place <= placed;

		place = MAX(place, sampling->keeps_apart ? placed + 1 : 1);
		if (G_UNLIKELY(mark->position <= time))
			place_marks(timebase, sampling, time, placed, place);
		/* A failed read of the log gives gaps of 0. */
		if ((is_crowded && !change_log_check(log, error)) ||
		    !run_batch_add(&batch, place - placed, state, error))
			return false;
		placed = place;
		change_log_next_state(log);
	}

	uint64_t end =
		MAX(placed + !more_follows, sampling_place_bound(sampling, figures->duration));

	place_marks(timebase, sampling, figures->duration, placed, end);
	return change_log_check(log, error) && marks_check(timebase->marks, error) &&
	       (end == placed || run_batch_add(&batch, end - placed, state, error)) &&
	       run_batch_flush(&batch, error);
}

/* A client that stops after a few samples need not wait to hear that the file has too many. */
static bool keeps_little(const Timebase *timebase)
{
	const KeptPart *kept = &feed_limits(timebase->feed)->kept;
	double samples = kept->samples > 0
	                         ? kept->samples
	                         : kept->seconds * ratio_value(timebase->facts.ticks_per_second) /
	                                   (double)MAX(1, timebase->facts.downsample);

	return samples > 0 && samples * (double)shape_sample_bytes(feed_shape(timebase->feed)) <=
	                              (double)COMFORTABLE_BYTES;
}

/* Whether the rest of the file cannot change the choice of the file's own rate. */
static bool own_rate_is_settled(const Timebase *timebase)
{
	const TimeFacts *facts = &timebase->facts;
	const ChangeFigures *figures = change_log_figures(timebase->log);
	double bytes = (double)figures->duration / (double)MAX(1, facts->downsample) *
	               (double)shape_sample_bytes(feed_shape(timebase->feed));
	const ClientLimits *limits = feed_limits(timebase->feed);
	bool is_forced = facts->meaning == TICKS_ARE_SAMPLES && !facts->keeps_stated_rate;

	if (is_forced && keeps_little(timebase))
		return true;
	/* A file that expands this much so early may well end past the limit. */
	if (limits->keeps_samples || bytes > (double)COMFORTABLE_BYTES ||
	    change_log_bytes(timebase->log) < BYTES_BEFORE_STREAMING)
		return false;
	if (facts->meaning == TICKS_ARE_DIGITS)
		return false;
	if (facts->keeps_stated_rate &&
	    (double)facts->stated_rate == ratio_value(facts->ticks_per_second))
		return true;
	return is_forced || (figures->least_gap == 1 && rate_of_ticks(facts).samples_per_step == 1);
}

static bool take(void *data, uint64_t *runs, size_t count, GError **error)
{
	Timebase *timebase = data;
	size_t run_words = shape_run_words(feed_shape(timebase->feed));

	if (!timebase->log) {
		RunSink next = feed_sink(timebase->feed);

		return pass_marks(timebase, error) && next.take(next.data, runs, count, error);
	}
	for (; count; count--, runs += run_words)
		change_log_add(timebase->log, runs + RUN_STATE, runs[RUN_LENGTH]);
	if (!own_rate_is_settled(timebase))
		return change_log_check(timebase->log, error);

	Sampling own = rate_of_ticks(&timebase->facts);
	bool sent = replay(timebase, &own, false, error);

	g_clear_pointer(&timebase->log, change_log_free);
	return sent;
}

RunSink timebase_sink(Timebase *timebase)
{
	return (RunSink){ take, timebase };
}

bool timebase_finish(Timebase *timebase, const uint64_t *last_state, GError **error)
{
	Feed *feed = timebase->feed;
	Sampling sampling;

	if (!timebase->log)
		return pass_marks(timebase, error);
	if (last_state)
		change_log_add(timebase->log, last_state, 0);
	return change_log_check(timebase->log, error) &&
	       rate_choose(&timebase->facts, timebase->log, shape_sample_bytes(feed_shape(feed)),
	                   feed_limits(feed), &sampling, error) &&
	       replay(timebase, &sampling, last_state, error);
}
