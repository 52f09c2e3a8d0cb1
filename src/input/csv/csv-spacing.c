/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/csv-spacing.h"

#include <math.h>

#include "base/log.h"
#include "base/si.h"

/* As shares of a step. */
#define SAMPLING_JITTER 0.1
#define NOTEWORTHY_JITTER 0.02
#define SLIGHT_ROUNDING 0.05
#define WHOLE_RATE_TOLERANCE 1e-4

/* With fewer rows, coarse rounding cannot be told from a missing row. */
enum { ROWS_THAT_SHOW_ROUNDING = 32 };

/* An even spacing, and how far the rows stray from it. All in ticks. */
typedef struct {
	double step;
	double deviation;      /* of any row's time */
	double step_deviation; /* of any one step */
	uint64_t rows_seen;
	size_t row_words;
} Fit;

static bool measure_rows(void *data, uint64_t *row, size_t count, G_GNUC_UNUSED GError **error)
{
	Fit *fit = data;

	for (; count; count--, row += fit->row_words) {
		double deviation = fabs((double)(int64_t)row[ROW_TIME] -
		                        (double)(int64_t)fit->rows_seen++ * fit->step);

		fit->deviation = MAX(fit->deviation, deviation);
	}
	return true;
}

/*
 * A terminal stamps the lines of each read with one time. Returns how far that can put a row from
 * its true time; 0 if the rows do not come in such bursts.
 */
static double burst_error(const CsvLayout *layout, const RowFigures *figures)
{
	if (!layout->clock.has_stamps || figures->count < ROWS_THAT_SHOW_ROUNDING ||
	    4 * figures->empty_steps < figures->count)
		return 0;
	return 2 * (double)figures->span / (double)(figures->count - figures->empty_steps);
}

static bool measure(const CsvLayout *layout, const TimedRows *rows, double step, Fit *fit,
                    GError **error)
{
	const RowFigures *figures = timed_rows_figures(rows);

	*fit = (Fit){ .step = step,
		      .row_words = shape_run_words(&layout->shape),
		      .step_deviation = fmax(fabs((double)figures->greatest_step - step),
		                             fabs((double)row_figures_least_step(figures) - step)),
		      .deviation =
		              fabs((double)figures->span - (double)(figures->count - 1) * step) };
	/* With equal steps the last row strays the most, and with wild ones no fit is of use. */
	if (row_figures_least_step(figures) == figures->greatest_step ||
	    fit->step_deviation > step + (double)csv_clock_coarsest_digit(&layout->clock) +
	                                  2 * burst_error(layout, figures))
		fit->deviation = fmax(fit->deviation, fit->step_deviation / 2);
	else
		return timed_rows_replay(rows, (RunSink){ measure_rows, fit }, error);
	return true;
}

static double round_within(double value, double uncertainty)
{
	for (int exponent = (int)floor(log10(value)); exponent >= 0; exponent--) {
		double unit = pow(10, exponent), rounded = round(value / unit) * unit;

		if (fabs(rounded - value) <= value * uncertainty)
			return rounded;
	}
	return value;
}

/* The roundest rate that the times cannot tell from this one. Slow rows have a round period. */
static double roundest_rate(double rate, double uncertainty)
{
	enum { MILLISECONDS = 1000 };

	return rate >= 1 ? round_within(rate, uncertainty)
	                 : MILLISECONDS / round_within(MILLISECONDS / rate, uncertainty);
}

static bool is_sampled(const CsvLayout *layout, const RowFigures *figures)
{
	return csv_layout_is_analog(layout) || figures->has_repeats;
}

static bool is_rounding(const Fit *fit, double digit)
{
	/* The margin is for the error of the arithmetic here. */
	return fmax(fit->deviation, fit->step_deviation) <= digit * 1.001;
}

/* Where a step is about one digit, times that skip a digit have lost a row. */
static bool may_be_coarsely_rounded(const Fit *fit, double digit)
{
	return is_rounding(fit, digit) && fabs(fit->step / digit - 1) > SAMPLING_JITTER;
}

static bool confirms_stated_rate(const Fit *fit, double digit)
{
	return fit->deviation <= fit->step * SAMPLING_JITTER || may_be_coarsely_rounded(fit, digit);
}

static bool is_even(const CsvLayout *layout, const RowFigures *figures, const Fit *fit, double rate)
{
	double digit = (double)csv_clock_coarsest_digit(&layout->clock);

	if (burst_error(layout, figures) > fit->deviation)
		return true;
	if (is_sampled(layout, figures))
		return fit->deviation <= fit->step * SAMPLING_JITTER ||
		       (figures->count >= ROWS_THAT_SHOW_ROUNDING &&
		        may_be_coarsely_rounded(fit, digit));
	/* A list of changes is right as a row a sample only if nothing at all is lost that way. */
	digit = (double)csv_clock_finest_digit(&layout->clock);
	return figures->count > 2 && fabs(round(rate) - rate) <= rate * WHOLE_RATE_TOLERANCE &&
	       (fit->deviation <= 1 ||
	        (is_rounding(fit, digit) && digit <= fit->step * SLIGHT_ROUNDING));
}

bool csv_even_rate(const CsvLayout *layout, const TimedRows *rows, double *rate, GError **error)
{
	const RowFigures *figures = timed_rows_figures(rows);
	double ticks_per_second = (double)csv_clock_ticks_per_second(&layout->clock);
	Fit fit;

	*rate = layout->stated_rate;
	if (*rate > 0) {
		/*
		 * sigrok rounds its step, not its times, so that they
		 * drift; but its rate is exact.
		 */
		if (layout->vendor->quirks & VENDOR_SIGROK &&
		    row_figures_least_step(figures) == figures->greatest_step &&
		    (double)row_figures_least_step(figures) <= ticks_per_second / *rate)
			return true;
		if (!measure(layout, rows, ticks_per_second / *rate, &fit, error))
			return false;
		if (confirms_stated_rate(&fit, (double)csv_clock_coarsest_digit(&layout->clock)))
			return true;
	}
	*rate = 0;
	if (!figures->span ||
	    (layout->stated_rate > 0 && layout->vendor->quirks & VENDOR_RATE_IS_SAMPLING))
		return true;
	if (!measure(layout, rows, (double)figures->span / (double)(figures->count - 1), &fit,
	             error))
		return false;

	double fitted = roundest_rate(ticks_per_second / fit.step,
	                              (2 * fit.deviation + 1) / (double)figures->span);

	if (!is_even(layout, figures, &fit, fitted))
		return true;
	*rate = fitted;
	if (fit.deviation > fit.step * NOTEWORTHY_JITTER)
		log_notice("the rows are read as evenly spaced at %s, though their times stray "
		           "from that by up to %s",
		           si(fitted, "Hz").text, si(fit.deviation / ticks_per_second, "s").text);
	if (layout->stated_rate > 0 && fabs(layout->stated_rate / fitted - 1) > NOTEWORTHY_JITTER)
		log_notice("the file states a rate of %s, but its times say %s, which is used "
		           "(samplerate= sets another)",
		           si(layout->stated_rate, "Hz").text, si(fitted, "Hz").text);
	return true;
}
