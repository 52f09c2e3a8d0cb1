/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-timing.h"

#include <math.h>

#include "base/error.h"
#include "base/log.h"
#include "input/csv/csv-resample.h"
#include "input/csv/csv-spacing.h"
#include "input/numbers/units.h"

struct CsvTiming {
	const CsvLayout *layout;
	const CsvOptions *options;
	Pipeline *pipeline;
	TimedRows *rows; /* NULL if there is no time column, and rows stream through */
};

/* The user's rate, or else the one given here. */
static double rate_or(const CsvTiming *timing, double rate)
{
	rate = timing->options->samplerate ? (double)timing->options->samplerate : rate;
	if (rate >= 1 / MAX_RATE && rate <= MAX_RATE)
		return rate;
	log_notice("the file gives no sample rate, so times are counted in samples (samplerate= "
	           "sets one)");
	return 0;
}

static bool set_row_rate(CsvTiming *timing, double rate, GError **error)
{
	return pipeline_begin_samples(timing->pipeline, rate_or(timing, rate), 0, error);
}

CsvTiming *csv_timing_new(const CsvLayout *layout, const CsvOptions *options, Pipeline *pipeline)
{
	CsvTiming *timing = g_new(CsvTiming, 1);

	*timing = (CsvTiming){ layout, options, pipeline,
		               layout->has_time ? timed_rows_new(&layout->shape) : NULL };
	return timing;
}

bool csv_timing_begin(CsvTiming *timing, GError **error)
{
	return timing->rows || set_row_rate(timing, timing->layout->stated_rate, error);
}

void csv_timing_free(CsvTiming *timing)
{
	if (!timing)
		return;
	timed_rows_free(timing->rows);
	g_free(timing);
}

RunSink csv_timing_sink(CsvTiming *timing)
{
	return timing->rows ? timed_rows_sink(timing->rows) : pipeline_sink(timing->pipeline);
}

static bool send_as_samples(void *data, uint64_t *rows, size_t count, GError **error)
{
	Pipeline *pipeline = data;
	size_t row_words = shape_run_words(pipeline_shape(pipeline));
	RunSink next = pipeline_sink(pipeline);

#pragma GCC unroll 8
	for (size_t i = 0; i < count; i++)
		rows[i * row_words + RUN_LENGTH] = 1;
	return next.take(next.data, rows, count, error);
}

static bool send_evenly(CsvTiming *timing, double rate, GError **error)
{
	log_info("CSV rows are evenly spaced, and give a sample each");
	return set_row_rate(timing, rate, error) &&
	       timed_rows_replay(timing->rows, (RunSink){ send_as_samples, timing->pipeline },
	                         error);
}

static bool send_by_index(CsvTiming *timing, GError **error)
{
	const RowFigures *figures = timed_rows_figures(timing->rows);
	double bytes = (double)figures->span /
	               (double)MAX(1, pipeline_options(timing->pipeline)->downsample) *
	               (double)shape_sample_bytes(&timing->layout->shape);

	if (bytes > (double)pipeline_limits(timing->pipeline)->sample_bytes)
		return fail(error, ERROR_DATA,
		            "the sample numbers go past the limit on the size of an import; use "
		            "downsample=");
	if (figures->greatest_step > 1)
		log_notice("the index column skips numbers, so each row's values hold until the "
		           "next row's index");
	return set_row_rate(timing, timing->layout->stated_rate, error) &&
	       timed_rows_replay_held(timing->rows, pipeline_sink(timing->pipeline), error) &&
	       pipeline_send_last_state(timing->pipeline, timed_rows_last_state(timing->rows),
	                                error);
}

/* sigrok 0.5.2 counts in steps that it has rounded down, so its second is shorter than it says. */
static uint64_t true_ticks_per_second(const CsvTiming *timing)
{
	const CsvLayout *layout = timing->layout;
	const RowFigures *figures = timed_rows_figures(timing->rows);
	uint64_t second = csv_clock_ticks_per_second(&layout->clock),
		 digit = csv_clock_finest_digit(&layout->clock);

	if (!(layout->vendor->quirks & VENDOR_SIGROK) ||
	    layout->vendor->quirks & VENDOR_ESCAPED_NAMES || layout->stated_rate < 1 ||
	    layout->stated_rate > (double)second)
		return second;

	uint64_t rate = (uint64_t)round(layout->stated_rate), step = second / rate / digit * digit;

	return step && !(figures->span % step) && !(row_figures_least_step(figures) % step) &&
	                       !(figures->greatest_step % step)
	               ? step * rate
	               : second;
}

static bool send_as_changes(CsvTiming *timing, GError **error)
{
	const CsvLayout *layout = timing->layout;
	TimeFacts facts = { .ticks_per_second = { true_ticks_per_second(timing), 1 },
		            .meaning = TICKS_ARE_DIGITS,
		            .resolution = csv_clock_finest_digit(&layout->clock),
		            .stated_rate = layout->stated_rate <= MAX_RATE
		                                   ? (uint64_t)round(layout->stated_rate)
		                                   : 0,
		            .keeps_stated_rate = layout->vendor->quirks & VENDOR_RATE_IS_SAMPLING,
		            .forced_rate = timing->options->samplerate,
		            .remedies = "a lower samplerate=, or signals= for fewer signals" };

	log_info("CSV rows are changes, and are expanded by their times");
	return pipeline_begin_ticks(timing->pipeline, &facts, 0, error) &&
	       timed_rows_replay_held(timing->rows, pipeline_sink(timing->pipeline), error) &&
	       pipeline_send_last_state(timing->pipeline, timed_rows_last_state(timing->rows),
	                                error);
}

bool csv_timing_finish(CsvTiming *timing, GError **error)
{
	const CsvLayout *layout = timing->layout;
	double rate = layout->stated_rate;

	if (!timing->rows)
		return true;

	const RowFigures *figures = timed_rows_figures(timing->rows);

	if (!figures->count)
		return fail(error, ERROR_DATA,
		            "the file holds no samples: its rows have times but no values");
	if (layout->clock.is_index)
		return send_by_index(timing, error);
	if (figures->span && !csv_even_rate(layout, timing->rows, &rate, error))
		return false;
	if (rate > 0 || !figures->span)
		return send_evenly(timing, rate, error);
	if (csv_layout_is_analog(layout) && !timing->options->thresholds_all &&
	    !(layout->vendor->quirks & VENDOR_SIGROK))
		return csv_resample(layout, timing->options, timing->rows, timing->pipeline, error);
	return send_as_changes(timing, error);
}
