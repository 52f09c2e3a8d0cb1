/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/time/resample.h"

#include <math.h>

#include "base/log.h"
#include "base/si.h"
#include "runs/run-batch.h"
#include "runs/state-bits.h"

/* The grid follows the finest step, but not to more samples than the larger of these allows. */
enum { SAMPLES_ALWAYS_ALLOWED = 1 << 20, SAMPLES_PER_ROW = 32 };

/* The value at `offset` in the state, at `share` of the way from one row to the next. */
static float interpolate(const uint64_t *before, const uint64_t *after, size_t offset, double share)
{
	double from = state_analog(before + RUN_STATE, offset),
	       to = state_analog(after + RUN_STATE, offset);

	return (float)(share > 0 && isfinite(from) && isfinite(to) ? from + (to - from) * share
	                                                           : from);
}

static double choose_step(const CsvTiming *timing)
{
	const RowFigures *figures = &timing->figures;
	uint64_t grid = (uint64_t)timing->second,
		 bytes = pipeline_limits(timing->pipeline)->sample_bytes;
	double budget = fmin(COMFORTABLE_BYTES, (double)bytes) /
	                (double)shape_sample_bytes(&timing->axis->shape);
	double allowed = fmax(SAMPLES_ALWAYS_ALLOWED, (double)figures->count * SAMPLES_PER_ROW);
	double finest =
		(double)figures->span / fmax(fmin(allowed, budget), 2 * (double)figures->count);
	g_auto(RunCursor) cursor = { .backlog = timing->rows };

	/* A grid that all rows lie on has their exact values. Its rate must be whole. */
	for (const uint64_t *row; (double)grid >= finest && (row = run_cursor_next(&cursor));)
		grid = common_divisor(grid, row[ROW_TIME]);
	if ((double)grid >= finest)
		return (double)grid;

	/* Otherwise 1, 2 or 5 times a power of ten. */
	double step = fmax(finest, (double)figures->least_step / 2),
	       power = pow(10, floor(log10(step)));

	return fmin(timing->second, power * (step >= 5 * power ? 5 : step >= 2 * power ? 2 : 1));
}

static void say_interpolated(const RowFigures *figures, double second, double step)
{
	double least = figures->empty_steps ? 0 : (double)figures->least_step;

	log_notice("the rows have uneven steps of %s to %s, and are interpolated at %s%s "
	           "(samplerate= sets another rate)",
	           si(least / second, "s").text,
	           si((double)figures->greatest_step / second, "s").text,
	           si(second / step, "Hz").text,
	           step > least ? ", which passes over the finest detail" : "");
	if (figures->empty_steps)
		log_notice("%" PRIu64 " rows have the time of the row before, and their values "
		           "may be lost (column_formats with - for the time column keeps them all)",
		           figures->empty_steps);
}

/* Adds the samples of the window to the batch, except for one at the last row's time. */
static bool add_samples(const SampleShape *shape, Backlog *rows, double step, Span window,
                        RunBatch *batch, GError **error)
{
	g_auto(RunCursor) cursor = { .backlog = rows };
	g_autofree uint64_t *moved = g_new0(uint64_t, rows->run_words); /* since the last sample */
	uint64_t sample = window.start, moved_twice = 0;

	for (const uint64_t *row; sample < window.stop && (row = run_cursor_next(&cursor));) {
		const uint64_t *before = row - rows->run_words;
		uint64_t first_sample = sample;

		for (double time;
		     (time = (double)sample * step) < (double)row[ROW_TIME] && sample < window.stop;
		     sample++) {
			uint64_t *run = memcpy(batch->next, before, rows->run_words * sizeof(*run));
			double share = (time - (double)before[ROW_TIME]) /
			               (double)(row[ROW_TIME] - before[ROW_TIME]);

			run[RUN_LENGTH] = 1;
			for (size_t i = 0; i < shape->analog_channels; i++)
				state_set_analog(run + RUN_STATE, shape_analog_offset(shape, i),
				                 interpolate(before, row,
				                             shape_analog_offset(shape, i), share));
			if (!run_batch_commit(batch, error))
				return false;
		}
		for (size_t i = RUN_STATE; sample > window.start && i <= shape_logic_words(shape);
		     i++) {
			moved[i] = sample == first_sample ? moved[i] : 0;
			moved_twice |= moved[i] & (row[i] ^ before[i]);
			moved[i] |= row[i] ^ before[i];
		}
	}
	if (moved_twice)
		log_notice("logic pulses that are shorter than a sample are lost; a higher "
		           "samplerate= keeps them");
	return run_batch_flush(batch, error);
}

bool resample_evenly(const CsvTiming *timing, GError **error)
{
	Pipeline *pipeline = timing->pipeline;
	double second = timing->second, given = (double)timing->samplerate;
	double step = given > 0 ? second / given : choose_step(timing);
	double samples = ceil((double)timing->figures.span / step);
	g_auto(RunBatch) batch = { 0 };

	if (!pipeline_begin_samples(pipeline, second / step, 0, error) ||
	    !pipeline_check_length(pipeline, samples, "a lower samplerate=", error))
		return false;

	Span window = pipeline_window(pipeline);

	say_interpolated(&timing->figures, second, step);
	pipeline_skip(pipeline, samples < (double)window.start ? (uint64_t)samples : window.start);
	run_batch_init(&batch, &timing->axis->shape, pipeline_sink(pipeline));
	if (!add_samples(&timing->axis->shape, timing->rows, step, window, &batch, error))
		return false;
	pipeline_send_last_state(pipeline, timing->last_row + RUN_STATE);
	return true;
}

/* One time column and its channels. Its times are ticks since the earliest of all columns. */
typedef struct {
	RunCursor cursor;
	size_t time_word;
	uint64_t start;
	SampleShape from, to; /* its channels */
	uint64_t *before;     /* a copy of its latest row */
	const uint64_t *after;
	uint64_t before_time, after_time; /* either may be NO_TIME */
} Track;

static void advance_track(Track *track)
{
	while ((track->after = run_cursor_next(&track->cursor)) &&
	       track->after[track->time_word] == NO_TIME)
		;
	track->after_time = track->after ? track->start + track->after[track->time_word] : NO_TIME;
}

/* Before its first row and after its last, a track's levels hold and its values are missing. */
static void sample_track(Track *track, const SampleShape *shape, uint64_t *row)
{
	size_t words = shape_run_words(shape), bit = track->from.logic_channels;
	uint64_t time = row[ROW_TIME];

	if (track->after && (track->after_time == time || track->before_time == NO_TIME))
		memcpy(track->before, track->after, words * sizeof(*row));
	if (track->after_time == time) {
		track->before_time = time;
		advance_track(track);
		if (shape->has_marks)
			row[words - 1] = MAX(row[words - 1], track->before[words - 1]);
	}
	state_put_wide(row + RUN_STATE, bit, track->to.logic_channels - bit,
	               (WideValue){ track->before + RUN_STATE, words - 1 }, bit);
	for (size_t i = track->from.analog_channels; i < track->to.analog_channels; i++) {
		size_t offset = shape_analog_offset(shape, i);
		uint64_t since = track->before_time;
		float value = since == time ? state_analog(track->before + RUN_STATE, offset) : NAN;

		if (since < time && track->after)
			value = interpolate(track->before, track->after, offset,
			                    (double)(time - since) /
			                            (double)(track->after_time - since));
		state_set_analog(row + RUN_STATE, offset, value);
	}
}

static bool merge_tracks(CsvTiming *timing, Track *tracks, GError **error)
{
	const TimeAxis *axis = timing->axis;
	g_autofree uint64_t *row = g_new0(uint64_t, timing->rows->run_words + 1);
	Track *end = tracks + axis->clock_count;
	bool is_told = !axis->shape.analog_channels;

	do {
		row[ROW_TIME] = NO_TIME;
		for (Track *track = tracks; track < end; track++)
			row[ROW_TIME] = MIN(row[ROW_TIME], track->after_time);
		for (Track *track = tracks; track < end && row[ROW_TIME] != NO_TIME; track++) {
			if (track->after_time != row[ROW_TIME] && !is_told)
				log_notice("the time columns differ, and are put on one axis: a "
				           "channel is interpolated between its own times, and NaN "
				           "outside them");
			is_told |= track->after_time != row[ROW_TIME];
			sample_track(track, &axis->shape, row);
		}
	} while (row[ROW_TIME] != NO_TIME && timed_rows_add(timing, row, 1, error));
	return row[ROW_TIME] == NO_TIME;
}

bool resample_on_one_axis(CsvTiming *timing, GError **error)
{
	const TimeAxis *axis = timing->axis;
	const CsvClock *end = axis->clocks + axis->clock_count;
	g_autoptr(Backlog) rows = timing->rows;
	g_autofree Track *tracks = g_new(Track, axis->clock_count);
	Int128 earliest = axis->clocks->first, latest = earliest;

	timing->rows = backlog_new(shape_run_words(&axis->shape));
	timing->figures = (RowFigures){ 0 };
	for (const CsvClock *clock = axis->clocks; clock < end; clock++) {
		earliest = clock->has_started ? MIN(earliest, clock->first) : earliest;
		latest = clock->has_started ? MAX(latest, clock->latest) : latest;
	}
	if (latest - earliest > INT64_MAX)
		return fail(error, ERROR_DATA, "the time columns are too far apart for one axis");
	for (size_t i = 0; i < axis->clock_count; i++) {
		const CsvClock *clock = &axis->clocks[i];

		tracks[i] = (Track){ .cursor.backlog = rows, .before_time = NO_TIME };
		tracks[i].time_word = axis_time_word(axis, i);
		tracks[i].start = (uint64_t)(clock->first - earliest);
		tracks[i].from = clock->channels_left;
		tracks[i].to = clock + 1 < end ? clock[1].channels_left : axis->shape;
		tracks[i].before = g_new0(uint64_t, rows->run_words);
		advance_track(&tracks[i]);
	}

	bool is_merged = merge_tracks(timing, tracks, error) && backlog_check(rows, error);

	for (size_t i = 0; i < axis->clock_count; i++) {
		run_cursor_clear(&tracks[i].cursor);
		g_free(tracks[i].before);
	}
	return is_merged;
}
