/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/timebase/clock-search.h"

#include <math.h>

#include "base/words.h"

enum {
	FIRST_WITNESSES = 64,
	MAX_FULL_CHECKS = 24,
	/* A period must be this many tolerances long, or nearly any time would fit it. */
	MIN_PERIOD_TOLERANCES = 4,
	/* The fit must be less likely by chance than one in two to this power. */
	EVIDENCE_BITS = 24,
	MAX_MULTIPLE = 100000,
};

/*
 * A candidate clock is first tried on a few times, the witnesses, and only then on the whole log. A
 * time that fails there becomes a further witness.
 */
typedef struct {
	const ClockSearch *search;
	ChangeLog *log;
	uint64_t lowest, highest; /* in hertz */
	uint64_t witnesses[FIRST_WITNESSES + MAX_FULL_CHECKS];
	size_t witness_count, full_checks;
} Trial;

/*
 * The least and greatest distance of the times from a grid, in ticks multiplied by the grid's
 * numerator.
 */
typedef struct {
	Ratio steps_per_tick;
	Int128 width, low, high;
} Band;

static Band band_new(const ClockSearch *search, uint64_t hertz)
{
	Ratio steps = clock_steps_per_tick(hertz, search->ticks_per_second);

	return (Band){ .steps_per_tick = steps,
		       .width = (Int128)steps.numerator * search->tolerance };
}

static bool band_holds(Band *band, uint64_t time)
{
	uint64_t period = band->steps_per_tick.denominator;
	uint64_t rest = (uint64_t)((Uint128)time * band->steps_per_tick.numerator % period);
	Int128 deviation = rest > period / 2 ? (Int128)rest - period : (Int128)rest;

	band->low = MIN(band->low, deviation);
	band->high = MAX(band->high, deviation);
	return band->high - band->low <= band->width;
}

/* The first time, counted from the first change, that does not fit; 0 if all do. */
static uint64_t first_misfit(const ClockSearch *search, ChangeLog *log, uint64_t hertz)
{
	const ChangeFigures *figures = change_log_figures(log);
	Band band = band_new(search, hertz);

	change_log_rewind(log);
	for (uint64_t i = 0; i < figures->changes; i++) {
		uint64_t time = change_log_next_time(log) - figures->first_change;

		if (!band_holds(&band, time))
			return time;
	}
	return 0;
}

static bool keeps_changes_apart(const ClockSearch *search, ChangeLog *log, uint64_t hertz)
{
	Ratio steps = clock_steps_per_tick(hertz, search->ticks_per_second);
	uint64_t least_gap = change_log_figures(log)->least_gap;

	return steps.numerator && (!least_gap || least_gap > search->tolerance ||
	                           (Uint128)least_gap * steps.numerator >= steps.denominator);
}

bool clock_fits(const ClockSearch *search, ChangeLog *log, uint64_t hertz)
{
	return keeps_changes_apart(search, log, hertz) && !first_misfit(search, log, hertz);
}

static bool try_clock(Trial *trial, uint64_t hertz)
{
	const ClockSearch *search = trial->search;
	double period = ratio_value(search->ticks_per_second) / (double)hertz;

	/* Floating point turns nearly all candidates away cheaply; the margin covers its error. */
	for (size_t i = trial->witness_count; i--;) {
		double time = (double)trial->witnesses[i];

		if (fabs(time - rint(time / period) * period) >
		    (double)search->tolerance + time * 1e-15)
			return false;
	}

	Band band = band_new(search, hertz);

	for (size_t i = 0; i < trial->witness_count; i++)
		if (!band_holds(&band, trial->witnesses[i]))
			return false;
	if (trial->full_checks == MAX_FULL_CHECKS ||
	    !keeps_changes_apart(search, trial->log, hertz))
		return false;

	uint64_t misfit = first_misfit(search, trial->log, hertz);

	trial->witnesses[trial->witness_count++] = misfit;
	trial->full_checks++;
	return !misfit;
}

static uint64_t try_multiples(Trial *trial, uint64_t base, uint64_t first, uint64_t last)
{
	first = MAX(first, (trial->lowest + base - 1) / base);
	last = MIN(last, trial->highest / base);
	for (uint64_t multiple = first; multiple <= last; multiple++)
		if (try_clock(trial, base * multiple))
			return base * multiple;
	return 0;
}

static uint64_t try_round_numbers(Trial *trial, unsigned digits)
{
	uint64_t found = 0;

	for (unsigned zeros = 0; !found && zeros + digits < MAX_POWER_OF_TEN; zeros++)
		found = try_multiples(trial, power_of_ten(zeros),
		                      zeros ? power_of_ten(digits - 1) : 1,
		                      power_of_ten(digits) - 1);
	return found;
}

/* A round multiple of the true clock is found first: 67.8 MHz for 13.56 MHz. */
static uint64_t slowest_divisor(Trial *trial, uint64_t hertz)
{
	static const uint64_t primes[] = { 2, 3, 5, 7 };

	for (size_t i = 0; hertz && i < G_N_ELEMENTS(primes); i++)
		while (hertz % primes[i] == 0 && hertz / primes[i] >= trial->lowest &&
		       try_clock(trial, hertz / primes[i]))
			hertz /= primes[i];
	return hertz;
}

uint64_t clock_find(const ClockSearch *search, ChangeLog *log)
{
	/* Crystals for UARTs, audio, watches and television. */
	static const uint64_t crystals[] = { 14400, 44100, 32768, 3579545 };
	const ChangeFigures *figures = change_log_figures(log);
	double ticks_per_second = ratio_value(search->ticks_per_second);
	Trial trial = { .search = search, .log = log };

	if (figures->changes < 3)
		return 0;

	double tolerances =
		fmax(MIN_PERIOD_TOLERANCES, exp2(EVIDENCE_BITS / (double)(figures->changes - 1)));
	double shortest =
		fmax(tolerances * (double)search->tolerance, 2.0 * (double)figures->gap_divisor);

	trial.lowest = MAX(1, (uint64_t)(ticks_per_second /
	                                 ((double)figures->least_gap + (double)search->tolerance)));
	trial.highest = (uint64_t)(ticks_per_second / shortest);
	change_log_rewind(log);
	while (trial.witness_count < MIN(FIRST_WITNESSES, figures->changes))
		trial.witnesses[trial.witness_count++] =
			change_log_next_time(log) - figures->first_change;

	/* The likeliest first: over a short capture, a neighbour of the true clock fits as well. */
	uint64_t found = 0;

	for (unsigned digits = 2; !found && digits <= 4; digits++)
		found = try_round_numbers(&trial, digits);
	for (size_t i = 0; !found && i < G_N_ELEMENTS(crystals); i++)
		found = try_multiples(&trial, crystals[i], 1, MAX_MULTIPLE);
	found = slowest_divisor(&trial, found ? found : try_round_numbers(&trial, 5));

	/*
	 * If the clock's period is a whole number of ticks, no time was rounded from it. Times that
	 * miss it are then true, and must not be moved.
	 */
	bool is_whole = found && search->resolution &&
	                fmod(ticks_per_second / (double)found, (double)search->resolution) == 0;

	return is_whole ? 0 : found;
}
