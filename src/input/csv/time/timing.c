/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/time/timing.h"

#include <math.h>

#include "base/log.h"
#include "base/si.h"
#include "input/csv/time/resample.h"
#include "input/csv/time/spacing.h"
#include "input/csv/time/tail.h"
#include "runs/run-batch.h"

#define NOTEWORTHY_RATE_DIFFERENCE 1e-3

/* This many rows show the spacing well, so they are kept even if stop= comes sooner. */
enum { ROWS_THAT_SHOW_SPACING = 4096 };

static bool begin_samples(CsvTiming *timing, double rate, GError **error)
{
	double given = (double)timing->samplerate;

	rate = rate >= 1 / MAX_RATE && rate <= MAX_RATE ? rate : 0;
	if (given > 0 && rate > 0 && fabs(given / rate - 1) > NOTEWORTHY_RATE_DIFFERENCE)
		log_notice("samplerate= sets %s, in place of the file's own rate of %s",
		           si(given, "Hz").text, si(rate, "Hz").text);
	if (given == 0 && rate == 0)
		log_notice("the file gives no sample rate, so times are counted in samples "
		           "(samplerate= sets one)");
	return pipeline_begin_samples(timing->pipeline, given > 0 ? given : rate, 0, error);
}

/*
 * Returns a time and sets a number of rows, such that a row beyond both is surely past stop=. The
 * rate is not yet known, so a stop= in samples may count either.
 */
static uint64_t find_stop(const CsvTiming *timing, uint64_t *rows)
{
	const GivenTime *stop = &pipeline_options(timing->pipeline)->stop;
	double second = timing->second, rate = (double)timing->samplerate;

	if (timing->axis->clocks->kind == CLOCK_OF_SAMPLES)
		return given_time_ticks(stop, rate > 0 ? rate : timing->axis->stated_rate);
	*rows = given_time_ticks(stop, rate);
	if (given_time_has_unit(stop))
		return given_time_ticks(stop, second);
	return rate > 0 ? (uint64_t)fmin(0x1p63, ceil((double)*rows / rate * second)) : 0;
}

/* Returns how many of the rows are still needed. */
static size_t watch_stop(CsvTiming *timing, const uint64_t *rows, size_t count)
{
	const RowFigures *figures = &timing->figures;
	size_t words = timing->rows->run_words, kept = 0;
	uint64_t stop_rows = 0, stop_ticks = find_stop(timing, &stop_rows);
	uint64_t digit = csv_clock_coarsest_digit(timing->axis->clocks);
	uint64_t times = figures->count - figures->empty_steps, before = figures->span;

	for (; kept < count &&
	       !(timing->is_past_stop && figures->count + kept >= ROWS_THAT_SHOW_SPACING);
	     kept++, rows += words) {
		uint64_t time = NO_TIME;

		for (size_t i = 0; i < timing->axis->clock_count; i++)
			time = MIN(time, rows[axis_time_word(timing->axis, i)]);
		times += time != before;
		before = time;
		timing->is_past_stop |=
			time > stop_ticks && time - stop_ticks >= digit && times > stop_rows;
	}
	return kept;
}

static bool keep_rows(void *data, uint64_t *rows, size_t count, GError **error)
{
	CsvTiming *timing = data;

	if (pipeline_options(timing->pipeline)->stop.is_given)
		count = watch_stop(timing, rows, count);
	if (timing->is_past_stop)
		pipeline_end_reading(timing->pipeline);
	return !count || timed_rows_add(timing, rows, count, error);
}

bool csv_timing_begin(CsvTiming *timing, RunSink *sink, GError **error)
{
	timing->rows = timing->axis->clock_count ? backlog_new(axis_row_words(timing->axis)) : NULL;
	timing->second =
		timing->rows ? (double)csv_clock_ticks_per_second(timing->axis->clocks) : 0;
	timing->last_row = g_new(uint64_t, axis_row_words(timing->axis));
	*sink = timing->rows ? (RunSink){ keep_rows, timing } : pipeline_sink(timing->pipeline);
	return timing->rows || begin_samples(timing, timing->axis->stated_rate, error);
}

static bool send_as_samples(CsvTiming *timing, double rate, GError **error)
{
	RunSink sink = pipeline_sink(timing->pipeline);
	g_auto(RunCursor) cursor = { .backlog = timing->rows };
	size_t words = timing->rows->run_words;
	bool is_fine = begin_samples(timing, rate, error);

	log_info("CSV rows are evenly spaced, and give a sample each");
	for (size_t count; is_fine && (count = run_cursor_fetch(&cursor));) {
		for (uint64_t *run = cursor.next, *end = cursor.end; run < end; run += words)
			run[RUN_LENGTH] = 1;
		is_fine = sink.take(sink.data, cursor.next, count, error);
	}
	return is_fine;
}

/*
 * Each row lasts until the next, and the last until `end`, where it gets one more sample. `meter`,
 * which may be NULL, is shown the changes.
 */
static bool send_held(CsvTiming *timing, uint64_t end, TailMeter *meter, GError **error)
{
	size_t words = timing->rows->run_words;
	g_auto(RunCursor) cursor = { .backlog = timing->rows };
	g_auto(RunBatch) batch = { 0 };
	bool has_lost_row = false;

	run_batch_init(&batch, &timing->axis->shape, pipeline_sink(timing->pipeline));
	for (const uint64_t *row; (row = run_cursor_next(&cursor));) {
		const uint64_t *before = row - words;
		uint64_t length = row[ROW_TIME] - before[ROW_TIME];

		if (length && !run_batch_add(&batch, length, before + RUN_STATE, error))
			return false;
		has_lost_row |= !length && memcmp(row, before, words * sizeof(*row)) != 0;
		if (meter)
			tail_meter_add(meter, row[ROW_TIME], before + RUN_STATE, row + RUN_STATE);
	}
	if (has_lost_row)
		log_notice("some rows have the same time but other values; the last of them counts "
		           "(column_formats with - for the time column keeps them all)");
	if ((end > timing->figures.span && !run_batch_add(&batch, end - timing->figures.span,
	                                                  timing->last_row + RUN_STATE, error)) ||
	    !run_batch_flush(&batch, error))
		return false;
	pipeline_send_last_state(timing->pipeline, timing->last_row + RUN_STATE);
	return true;
}

static bool send_by_index(CsvTiming *timing, GError **error)
{
	if (!begin_samples(timing, timing->axis->stated_rate, error) ||
	    !pipeline_check_length(timing->pipeline, (double)timing->figures.span,
	                           "downsample=", error))
		return false;
	if (timing->figures.greatest_step > 1)
		log_notice("the index column skips numbers, so each row's values hold until the "
		           "next row's index");
	return send_held(timing, timing->figures.span, NULL, error);
}

/* The time of the last sample: that of the last row, unless the file states a longer capture. */
static uint64_t find_end(const CsvTiming *timing)
{
	const TimeAxis *axis = timing->axis;
	double end = (axis->stated_count - 1) / axis->stated_rate * timing->second;
	double half_sample = timing->second / axis->stated_rate / 2;

	return timing->is_whole && axis->stated_rate > 0 && end < 0x1p63 &&
	                       end > (double)timing->figures.span + half_sample
	               ? (uint64_t)round(end)
	               : timing->figures.span;
}

/* Analog values, and sigrok's exports, go on to the capture's true end. */
static bool may_need_tail(const CsvTiming *timing)
{
	return timing->is_whole && !timing->axis->shape.analog_channels &&
	       !timing->axis->rate_is_exact;
}

static bool send_as_changes(CsvTiming *timing, GError **error)
{
	const TimeAxis *axis = timing->axis;
	uint64_t second = axis->true_second ? axis->true_second(axis, &timing->figures)
	                                    : csv_clock_ticks_per_second(axis->clocks);
	double stated = axis->stated_rate <= MAX_RATE ? axis->stated_rate : 0;
	TimeFacts facts = { .ticks_per_second = { second, 1 },
		            .meaning = TICKS_ARE_DIGITS,
		            .resolution = UINT64_MAX,
		            .stated_rate = (uint64_t)round(stated),
		            .keeps_stated_rate = axis->rate_is_sampling,
		            .forced_rate = timing->samplerate,
		            .remedies = "a lower samplerate=, or signals= for fewer signals" };

	for (size_t i = 0; i < axis->clock_count; i++)
		facts.resolution = MIN(facts.resolution, csv_clock_finest_digit(&axis->clocks[i]));
	log_info("CSV rows are changes, and are expanded by their times");

	uint64_t end = find_end(timing);
	g_autoptr(TailMeter) meter = may_need_tail(timing) ? tail_meter_new(&axis->shape) : NULL;

	if (!pipeline_begin_ticks(timing->pipeline, &facts, 0, error) ||
	    !send_held(timing, end, meter, error))
		return false;
	/* If the end comes after the last change, it is the capture's, and nothing is known beyond
	 * it. */
	if (meter && (tail_meter_last_change(meter) == end ||
	              (axis->omits_channels && end == timing->figures.span)))
		pipeline_set_tail(timing->pipeline, tail_meter_seconds(meter, end, (double)second));
	return true;
}

static bool send_rows(CsvTiming *timing, GError **error)
{
	const TimeAxis *axis = timing->axis;
	const RowFigures *figures = &timing->figures;

	if (!figures->count)
		return fail(error, ERROR_DATA,
		            "the file holds no samples: its rows have times but no values");
	if (axis->clocks->kind == CLOCK_OF_SAMPLES)
		return send_by_index(timing, error);

	double rate = figures->span ? spacing_even_rate(timing) : axis->stated_rate;
	bool is_cut_at_last_change = !figures->are_samples && find_end(timing) > figures->span;

	if ((rate > 0 || !figures->span) && !is_cut_at_last_change)
		return send_as_samples(timing, rate, error);
	if (axis->shape.analog_channels && !axis->rate_is_exact &&
	    !pipeline_options(timing->pipeline)->thresholds_all)
		return resample_evenly(timing, error);
	return send_as_changes(timing, error);
}

bool csv_timing_finish(CsvTiming *timing, GError **error)
{
	int64_t start_ns;

	if (timing->axis->clock_count == 1 && csv_clock_start_ns(timing->axis->clocks, &start_ns))
		marks_set_start_time(pipeline_marks(timing->pipeline), start_ns);
	if (timing->axis->clock_count > 1 && !resample_on_one_axis(timing, error))
		return false;
	return !timing->rows || (send_rows(timing, error) && backlog_check(timing->rows, error));
}
