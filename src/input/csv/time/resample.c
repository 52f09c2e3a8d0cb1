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
	const ClientLimits *limits = pipeline_limits(pipeline);
	double second = (double)csv_clock_ticks_per_second(axis->clocks);
	double step = timing->samplerate ? second / (double)timing->samplerate
	                                 : choose_step(axis, rows, limits);
	double samples = ceil((double)rows->figures.span / step);
	g_auto(RunBatch) batch = { 0 };

	if (!pipeline_begin_samples(pipeline, second / step, 0, error))
		return false;

	Span window = pipeline_window(pipeline);
	double bytes = (fmin(samples, (double)window.stop) - (double)window.start) *
	               (double)shape_sample_bytes(&axis->shape);

	if (bytes > (double)limits->sample_bytes)
		return fail(error, ERROR_DATA,
		            "at %s the samples would take %s, and the limit is %s; use a lower "
		            "samplerate=",
		            si(second / step, "Hz").text, si_bytes(bytes).text,
		            si_bytes((double)limits->sample_bytes).text);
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
	do
		track->after = row_cursor_next(&track->cursor);
	while (track->after && track->after[track->time_word] == NO_TIME);
	track->after_time = track->after ? track->start + track->after[track->time_word] : NO_TIME;
}

/* Before its first row and after its last, a track's levels hold and its values are missing. */
static void sample_track(Track *track, const SampleShape *shape, uint64_t time, uint64_t *state)
{
	size_t words = shape_run_words(shape);

	if (track->after && (track->after_time == time || track->before_time == NO_TIME))
		memcpy(track->before, track->after, words * sizeof(*state));
	if (track->after_time == time) {
		track->before_time = time;
		advance_track(track);
		if (shape->has_marks)
			state[words - 2] = MAX(state[words - 2], track->before[words - 1]);
	}

	bool is_inside =
		track->before_time == time || (track->before_time != NO_TIME && track->after);
	double share = (double)(time - track->before_time) /
	               (double)(track->after_time - track->before_time);

	state_put_wide(state, track->from.logic_channels,
	               track->to.logic_channels - track->from.logic_channels,
	               (WideValue){ track->before + RUN_STATE, words - 1 },
	               track->from.logic_channels);
	for (size_t i = track->from.analog_channels; i < track->to.analog_channels; i++)
		state_set_analog(state, shape_analog_offset(shape, i),
		                 is_inside
		                         ? interpolate(track->before,
		                                       track->after ? track->after : track->before,
		                                       shape_analog_offset(shape, i), share)
		                         : NAN);
}

bool resample_on_one_axis(const TimeAxis *axis, TimedRows *rows, TimedRows *merged, GError **error)
{
	size_t count = axis->clock_count;
	g_autofree Track *tracks = g_new(Track, count);
	g_autofree uint64_t *row = g_new0(uint64_t, merged->row_words + 1);
	Int128 earliest = axis->clocks->first;
	bool is_fine = true, times_differ = false;

	for (const CsvClock *clock = axis->clocks; clock < axis->clocks + count; clock++)
		earliest = clock->has_started ? MIN(earliest, clock->first) : earliest;
	for (size_t i = 0; i < count; i++) {
		const CsvClock *clock = &axis->clocks[i];

		if (clock->has_started && clock->latest - earliest > INT64_MAX)
			is_fine =
				is_fine && fail(error, ERROR_DATA,
			                        "the time columns are too far apart for one axis");
		tracks[i] = (Track){ { .rows = rows },
			             axis_time_word(axis, i),
			             (uint64_t)(clock->first - earliest),
			             clock->channels_left,
			             i + 1 < count ? clock[1].channels_left : axis->shape,
			             g_new0(uint64_t, rows->row_words),
			             .before_time = NO_TIME };
		advance_track(&tracks[i]);
	}
	while (is_fine) {
		row[ROW_TIME] = NO_TIME;
		for (size_t i = 0; i < count; i++)
			row[ROW_TIME] = MIN(row[ROW_TIME], tracks[i].after_time);
		if (row[ROW_TIME] == NO_TIME)
			break;
		for (size_t i = 0; i < count; i++) {
			times_differ |= tracks[i].after_time != row[ROW_TIME];
			sample_track(&tracks[i], &axis->shape, row[ROW_TIME], row + RUN_STATE);
		}
		is_fine = timed_rows_add(merged, row, 1, error);
	}
	for (size_t i = 0; i < count; i++) {
		row_cursor_clear(&tracks[i].cursor);
		g_free(tracks[i].before);
	}
	if (times_differ && axis->shape.analog_channels)
		log_notice("the time columns differ, and are put on one axis: a channel is "
		           "interpolated between its own times, and NaN outside them");
	return is_fine;
}
