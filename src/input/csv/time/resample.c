/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/time/timing.h"

#include <math.h>

#include "base/log.h"
#include "base/si.h"
#include "input/stages/run-batch.h"
#include "input/stages/state-bits.h"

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

static double choose_step(const TimeAxis *axis, TimedRows *rows, const ClientLimits *limits)
{
	const RowFigures *figures = &rows->figures;
	uint64_t second = csv_clock_ticks_per_second(axis->clocks), grid = second;
	double budget = (double)MIN(COMFORTABLE_BYTES, limits->sample_bytes) /
	                (double)shape_sample_bytes(&axis->shape);
	double allowed = fmax(SAMPLES_ALWAYS_ALLOWED, (double)figures->count * SAMPLES_PER_ROW);
	double finest =
		(double)figures->span / fmax(fmin(allowed, budget), 2 * (double)figures->count);
	g_auto(RowCursor) cursor = { .rows = rows };

	/* A grid that all rows lie on has their exact values. Its rate must be whole. */
	for (const uint64_t *row; (double)grid >= finest && (row = row_cursor_next(&cursor));)
		grid = common_divisor(grid, row[ROW_TIME]);
	if ((double)grid >= finest)
		return (double)grid;

	/* Otherwise 1, 2 or 5 times a power of ten. */
	double step = fmax(finest, (double)figures->least_step / 2),
	       power = pow(10, floor(log10(step)));

	return fmin((double)second, power * (step >= 5 * power ? 5 : step >= 2 * power ? 2 : 1));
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
		log_notice("%" PRIu64
		           " rows have the time of the row before, and their values may be lost "
		           "(column_formats with - for the time column keeps them all)",
		           figures->empty_steps);
}

/* Adds the samples of the window to the batch, except for one at the last row's time. */
static bool add_samples(const SampleShape *shape, TimedRows *rows, double step, Span window,
                        RunBatch *batch, GError **error)
{
	g_auto(RowCursor) cursor = { .rows = rows };
	g_autofree uint64_t *moved = g_new0(uint64_t, rows->row_words); /* since the last sample */
	uint64_t sample = window.start, moved_twice = 0;

	for (const uint64_t *row; sample < window.stop && (row = row_cursor_next(&cursor));) {
		const uint64_t *before = row - rows->row_words;
		uint64_t first_sample = sample;

		for (double time;
		     (time = (double)sample * step) < (double)row[ROW_TIME] && sample < window.stop;
		     sample++) {
			uint64_t *run = memcpy(batch->next, before, rows->row_words * sizeof(*run));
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
	const TimeAxis *axis = timing->axis;
	TimedRows *rows = timing->rows;
	Pipeline *pipeline = timing->pipeline;
	double second = (double)csv_clock_ticks_per_second(axis->clocks);
	double step = timing->samplerate ? second / (double)timing->samplerate
	                                 : choose_step(axis, rows, pipeline_limits(pipeline));
	double samples = ceil((double)rows->figures.span / step);
	g_auto(RunBatch) batch = { 0 };

	if (!pipeline_begin_samples(pipeline, second / step, 0, error) ||
	    !pipeline_check_length(pipeline, samples, "a lower samplerate=", error))
		return false;

	Span window = pipeline_window(pipeline);

	say_interpolated(&rows->figures, second, step);
	pipeline_skip(pipeline, samples < (double)window.start ? (uint64_t)samples : window.start);
	run_batch_init(&batch, &axis->shape, pipeline_sink(pipeline));
	return add_samples(&axis->shape, rows, step, window, &batch, error) &&
	       pipeline_send_last_state(pipeline, rows->last + RUN_STATE, error);
}

/* One time column and its channels. Its times are ticks since the earliest of all columns. */
typedef struct {
	RowCursor cursor;
	size_t time_word;
	uint64_t start;
	SampleShape from, to; /* its channels */
	uint64_t *before;     /* a copy of its latest row */
	const uint64_t *after;
	uint64_t before_time, after_time; /* either may be NO_TIME */
} Track;

static void advance_track(Track *track)
{
	while ((track->after = row_cursor_next(&track->cursor)) &&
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
		float value = track->before_time == time
		                      ? state_analog(track->before + RUN_STATE, offset)
		                      : NAN;

		if (track->before_time < time && track->after)
			value = interpolate(
				track->before, track->after, offset,
				(double)(time - track->before_time) /
					(double)(track->after_time - track->before_time));
		state_set_analog(row + RUN_STATE, offset, value);
	}
}

static bool merge_tracks(const TimeAxis *axis, Track *tracks, TimedRows *merged, GError **error)
{
	g_autofree uint64_t *row = g_new0(uint64_t, merged->row_words + 1);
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
	} while (row[ROW_TIME] != NO_TIME && timed_rows_add(merged, row, 1, error));
	return row[ROW_TIME] == NO_TIME;
}

bool resample_on_one_axis(CsvTiming *timing, GError **error)
{
	const TimeAxis *axis = timing->axis;
	const CsvClock *end = axis->clocks + axis->clock_count;
	TimedRows *rows = timing->rows;
	g_autofree Track *tracks = g_new(Track, axis->clock_count);
	Int128 earliest = axis->clocks->first, latest = earliest;

	for (const CsvClock *clock = axis->clocks; clock < end; clock++) {
		earliest = clock->has_started ? MIN(earliest, clock->first) : earliest;
		latest = clock->has_started ? MAX(latest, clock->latest) : latest;
	}
	if (latest - earliest > INT64_MAX)
		return fail(error, ERROR_DATA, "the time columns are too far apart for one axis");
	for (size_t i = 0; i < axis->clock_count; i++) {
		const CsvClock *clock = &axis->clocks[i];

		tracks[i] = (Track){ { .rows = rows },
			             axis_time_word(axis, i),
			             .before_time = NO_TIME };
		tracks[i].start = (uint64_t)(clock->first - earliest);
		tracks[i].from = clock->channels_left;
		tracks[i].to = clock + 1 < end ? clock[1].channels_left : axis->shape;
		tracks[i].before = g_new0(uint64_t, rows->row_words);
		advance_track(&tracks[i]);
	}
	timing->rows = timed_rows_new(shape_run_words(&axis->shape), &axis->shape);

	bool is_merged = merge_tracks(axis, tracks, timing->rows, error);

	for (size_t i = 0; i < axis->clock_count; i++) {
		row_cursor_clear(&tracks[i].cursor);
		g_free(tracks[i].before);
	}
	timing->rows->read_error = g_steal_pointer(&rows->read_error);
	timed_rows_free(rows);
	return is_merged;
}
