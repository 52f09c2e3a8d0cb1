/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/csv/time/spacing.h"

#include <math.h>

#include "base/log.h"
#include "base/si.h"

/* The first three are fractions of the step between two rows, and the last of the rate. */
#define SAMPLING_JITTER 0.1
#define NOTEWORTHY_JITTER 0.02
#define SLIGHT_ROUNDING 0.05
#define WHOLE_RATE_TOLERANCE 1e-4

/* With fewer rows, coarse rounding cannot be told from a missing row. */
enum { ROWS_THAT_SHOW_ROUNDING = 32 };

/* A grid of even steps, and how far the rows' times are from that grid. All are in ticks. */
typedef struct {
	double step;
	double deviation;      /* of any row's time */
	double step_deviation; /* of any one step */
	double digit;          /* the value of the last digit in the most coarsely printed time */
} Fit;

/*
 * A serial terminal stamps all lines that arrive together with one time. Returns by how many ticks
 * such a stamp can be wrong; 0 if the rows do not come in bursts.
 */
static double burst_error(const CsvTiming *timing)
{
	const RowFigures *figures = &timing->figures;

	if (timing->axis->clocks->kind != CLOCK_OF_DAY ||
	    figures->count < ROWS_THAT_SHOW_ROUNDING || 4 * figures->empty_steps < figures->count)
		return 0;
	return 2 * (double)figures->span / (double)(figures->count - figures->empty_steps);
}

/*
 * Compares the rows with a grid of `step` ticks. With `in_pairs`, two rows share each point of the
 * grid.
 */
static Fit measure(const CsvTiming *timing, double step, bool in_pairs)
{
	const RowFigures *figures = &timing->figures;
	uint64_t least = figures->empty_steps && !in_pairs ? 0 : figures->least_step;
	uint64_t steps = figures->count - 1 - (in_pairs ? figures->empty_steps : 0);
	Fit fit = { step, fabs((double)figures->span - (double)steps * step),
		    fmax(fabs((double)figures->greatest_step - step), fabs((double)least - step)),
		    (double)csv_clock_coarsest_digit(timing->axis->clocks) };
	g_auto(RunCursor) cursor = { .backlog = timing->rows };
	int64_t index = 0;

	/*
	 * Two cases need no pass over the rows. If all steps are equal, the last row is the
	 * furthest from the grid. If one step is far off, the rows are uneven in any case.
	 */
	if ((least == figures->greatest_step && !in_pairs) ||
	    fit.step_deviation > step + fit.digit + 2 * burst_error(timing)) {
		fit.deviation = fmax(fit.deviation, fit.step_deviation / 2);
		return fit;
	}
	for (const uint64_t *row; (row = run_cursor_next(&cursor)); index++) {
		/* A file may start with the second row of a pair. */
		index += in_pairs && index == 1 && row[ROW_TIME];

		double deviation =
			fabs((double)(int64_t)row[ROW_TIME] - (double)(index >> in_pairs) * step);

		fit.deviation = MAX(fit.deviation, deviation);
	}
	return fit;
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

/*
 * The rate with the fewest digits that still agrees with the times. Below 1 Hz, it is the period in
 * milliseconds that is rounded.
 */
static double roundest_rate(const CsvTiming *timing, const Fit *fit)
{
	enum { MILLISECONDS = 1000 };
	double rate = timing->second / fit->step;
	double uncertainty = (2 * fit->deviation + 1) / (double)timing->figures.span;

	return rate >= 1 ? round_within(rate, uncertainty)
	                 : MILLISECONDS / round_within(MILLISECONDS / rate, uncertainty);
}

static bool is_rounding(const Fit *fit, double digit)
{
	/* The extra 0.1% allows for floating-point error. */
	return fmax(fit->deviation, fit->step_deviation) <= digit * 1.001;
}

/*
 * The rows fit if they only jitter a little, or if their times are only rounded to the printed
 * digits. If a step is about one last digit, a time that is a digit off means a missing row, so
 * rounding is no excuse.
 */
static bool fits(const Fit *fit, bool may_be_rounded)
{
	return fit->deviation <= fit->step * SAMPLING_JITTER ||
	       (may_be_rounded && is_rounding(fit, fit->digit) &&
	        fabs(fit->step / fit->digit - 1) > SAMPLING_JITTER);
}

static bool is_even(const CsvTiming *timing, const Fit *fit, double rate)
{
	const RowFigures *figures = &timing->figures;
	double digit = (double)csv_clock_finest_digit(timing->axis->clocks);

	/* A clock, or the byte 0x55, gives changes that are evenly spaced. */
	if (timing->axis->lists_changes && !figures->are_samples)
		return false;
	if (burst_error(timing) > fit->deviation)
		return true;
	if (figures->are_samples)
		return fits(fit, figures->count >= ROWS_THAT_SHOW_ROUNDING);
	/*
	 * Rows that all change may be a list of changes. They are taken for samples only if that
	 * moves no edge: the rate is whole, and the times are exact or barely rounded.
	 */
	return figures->count > 2 && fabs(round(rate) - rate) <= rate * WHOLE_RATE_TOLERANCE &&
	       (fit->deviation <= 1 ||
	        (is_rounding(fit, digit) && digit <= fit->step * SLIGHT_ROUNDING));
}

/* Peak detection writes a minimum and a maximum for each time. Returns 0 for other rows. */
static double rate_of_pairs(const CsvTiming *timing)
{
	const RowFigures *figures = &timing->figures;
	uint64_t steps = figures->count - 1 - figures->empty_steps;

	if (!timing->axis->shape.analog_channels || figures->empty_steps < 2 ||
	    figures->empty_steps + 1 < steps)
		return 0;

	Fit fit = measure(timing, (double)figures->span / (double)steps, true);
	double rate = 2 * roundest_rate(timing, &fit);

	if (!fits(&fit, steps >= ROWS_THAT_SHOW_ROUNDING))
		return 0;
	log_notice("each time has two rows, as with peak detection; both are kept, at twice the "
	           "rate: %s",
	           si(rate, "Hz").text);
	return rate;
}

double spacing_even_rate(const CsvTiming *timing)
{
	const RowFigures *figures = &timing->figures;
	double stated = timing->axis->stated_rate, second = timing->second;

	if (stated > 0) {
		Fit fit = measure(timing, second / stated, false);
		bool has_one_step =
			!figures->empty_steps && figures->least_step == figures->greatest_step;

		if (fits(&fit, true) || (timing->axis->rate_is_exact && has_one_step &&
		                         (double)figures->least_step <= fit.step))
			return stated;
		if (timing->axis->rate_is_sampling)
			return 0;
	}

	double rate = rate_of_pairs(timing);

	if (rate > 0)
		return rate;

	Fit fit = measure(timing, (double)figures->span / (double)(figures->count - 1), false);

	rate = roundest_rate(timing, &fit);
	if (!is_even(timing, &fit, rate))
		return 0;
	if (fit.deviation > fit.step * NOTEWORTHY_JITTER)
		log_notice("the rows are read as evenly spaced at %s, though their times stray "
		           "from that by up to %s",
		           si(rate, "Hz").text, si(fit.deviation / second, "s").text);
	if (stated > 0 && fabs(stated / rate - 1) > NOTEWORTHY_JITTER)
		log_notice("the file states a rate of %s, but its times say %s, which is used "
		           "(samplerate= sets another)",
		           si(stated, "Hz").text, si(rate, "Hz").text);
	return rate;
}
