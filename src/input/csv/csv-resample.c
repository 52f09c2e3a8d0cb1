/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-resample.h"

#include <inttypes.h>
#include <math.h>

#include "base/error.h"
#include "base/log.h"
#include "base/si.h"
#include "input/stages/run-batch.h"
#include "input/timebase/rate-choice.h"

/* The grid follows the finest step, but not to more samples than the larger of these allows. */
enum { SAMPLES_ALWAYS_ALLOWED = 1 << 20, SAMPLES_PER_ROW = 32 };

typedef struct {
	const SampleShape *shape;
	RunBatch batch;
	double step; /* of the grid, in ticks */
	uint64_t samples;
	uint64_t *before; /* the latest row */
	uint64_t *moved;  /* the logic channels that have changed since the latest sample */
	bool has_row, has_lost_pulse;
} Resampler;

static bool find_divisor(void *data, uint64_t *row, size_t count, G_GNUC_UNUSED GError **error)
{
	uint64_t *search = data, row_words = search[1];

	for (; count; count--, row += row_words)
		search[0] = common_divisor(search[0], row[ROW_TIME]);
	return true;
}

/* The largest of 1, 2 and 5 times a power of ten that is not above `ticks`. */
static double round_step_down(double ticks)
{
	double power = pow(10, floor(log10(ticks)));

	return power * (ticks >= 5 * power ? 5 : ticks >= 2 * power ? 2 : 1);
}

static bool choose_step(const CsvLayout *layout, const TimedRows *rows, const Pipeline *pipeline,
                        double *step, GError **error)
{
	const RowFigures *figures = timed_rows_figures(rows);
	uint64_t second = csv_clock_ticks_per_second(&layout->clock);
	double budget = (double)MIN(COMFORTABLE_BYTES, pipeline_limits(pipeline)->sample_bytes) /
	                (double)shape_sample_bytes(&layout->shape);
	double allowed = fmax(SAMPLES_ALWAYS_ALLOWED, (double)figures->count * SAMPLES_PER_ROW);
	double finest =
		(double)figures->span / fmax(fmin(allowed, budget), 2 * (double)figures->count);
	/* Starting from a second keeps the rate whole. */
	uint64_t search[] = { second, shape_run_words(&layout->shape) };

	if (!timed_rows_replay(rows, (RunSink){ find_divisor, search }, error))
		return false;
	/* A grid that every row lies on is best: it has each of their values exactly. */
	*step = (double)search[0];
	if (*step < finest)
		*step = fmin((double)second,
		             round_step_down(fmax(finest, (double)figures->least_real_step / 2)));
	return true;
}

static void interpolate(const Resampler *resampler, const uint64_t *after, double time,
                        uint64_t *state)
{
	const uint64_t *before = resampler->before;
	double share =
		(time - (double)before[ROW_TIME]) / (double)(after[ROW_TIME] - before[ROW_TIME]);

	for (size_t i = 0; share > 0 && i < resampler->shape->analog_channels; i++) {
		size_t offset = shape_analog_offset(resampler->shape, i);
		double from = state_analog(before + RUN_STATE, offset),
		       to = state_analog(after + RUN_STATE, offset);

		if (isfinite(from) && isfinite(to))
			state_set_analog(state, offset, (float)(from + (to - from) * share));
	}
}

static bool take_row(Resampler *resampler, const uint64_t *row, GError **error)
{
	size_t row_bytes = resampler->batch.run_words * sizeof(*row);
	uint64_t earlier_samples = resampler->samples;

	for (double time;
	     (time = (double)resampler->samples * resampler->step) < (double)row[ROW_TIME];
	     resampler->samples++) {
		uint64_t *run = memcpy(resampler->batch.next, resampler->before, row_bytes);

		run[RUN_LENGTH] = 1;
		interpolate(resampler, row, time, run + RUN_STATE);
		if (!run_batch_commit(&resampler->batch, error))
			return false;
	}
	for (size_t i = RUN_STATE;
	     resampler->has_row && i < RUN_STATE + shape_logic_words(resampler->shape); i++) {
		uint64_t moved = resampler->samples == earlier_samples ? resampler->moved[i] : 0;

		resampler->has_lost_pulse |= (moved & (row[i] ^ resampler->before[i])) != 0;
		resampler->moved[i] = moved | (row[i] ^ resampler->before[i]);
	}
	memcpy(resampler->before, row, row_bytes);
	resampler->has_row = true;
	return true;
}

static bool take_rows(void *data, uint64_t *row, size_t count, GError **error)
{
	Resampler *resampler = data;

	for (; count; count--, row += resampler->batch.run_words)
		if (!take_row(resampler, row, error))
			return false;
	return true;
}

bool csv_resample(const CsvLayout *layout, const CsvOptions *options, const TimedRows *rows,
                  Pipeline *pipeline, GError **error)
{
	const RowFigures *figures = timed_rows_figures(rows);
	double second = (double)csv_clock_ticks_per_second(&layout->clock), step = 0;
	g_autofree uint64_t *before = g_new0(uint64_t, shape_run_words(&layout->shape));
	g_autofree uint64_t *moved = g_new0(uint64_t, shape_run_words(&layout->shape));

	if (options->samplerate)
		step = second / (double)options->samplerate;
	else if (!choose_step(layout, rows, pipeline, &step, error))
		return false;

	double bytes = (double)figures->span / step * (double)shape_sample_bytes(&layout->shape);
	Resampler resampler = {
		.shape = &layout->shape, .step = step, .before = before, .moved = moved
	};

	if (bytes > (double)pipeline_limits(pipeline)->sample_bytes)
		return fail(error, ERROR_DATA,
		            "at %s the samples would take %s, and the limit is %s; use a lower "
		            "samplerate=",
		            si(second / step, "Hz").text, si_bytes(bytes).text,
		            si_bytes((double)pipeline_limits(pipeline)->sample_bytes).text);
	log_notice(
		"the rows have uneven steps of %s to %s, and are interpolated at %s%s (samplerate= "
		"sets another rate)",
		si((double)row_figures_least_step(figures) / second, "s").text,
		si((double)figures->greatest_step / second, "s").text, si(second / step, "Hz").text,
		step > (double)row_figures_least_step(figures)
			? ", which passes over the finest detail"
			: "");
	if (figures->empty_steps)
		log_notice("%" PRIu64
		           " rows have the time of the row before, and their values may be lost "
		           "(column_formats with - for the time column keeps them all)",
		           figures->empty_steps);
	run_batch_init(&resampler.batch, &layout->shape, pipeline_sink(pipeline));

	bool is_fine = pipeline_begin_samples(pipeline, second / step, 0, error) &&
	               timed_rows_replay(rows, (RunSink){ take_rows, &resampler }, error) &&
	               run_batch_flush(&resampler.batch, error) &&
	               pipeline_send_last_state(pipeline, before + RUN_STATE, error);

	if (resampler.has_lost_pulse)
		log_notice("logic pulses that are shorter than a sample are lost; a higher "
		           "samplerate= keeps them");
	run_batch_clear(&resampler.batch);
	return is_fine;
}
