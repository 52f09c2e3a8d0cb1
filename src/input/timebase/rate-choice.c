/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/timebase/rate-choice.h"

#include <inttypes.h>
#include <math.h>

#include "base/error.h"
#include "base/log.h"
#include "base/si.h"
#include "base/words.h"
#include "input/timebase/clock-search.h"
#include "input/timebase/rounding.h"

/* A rate this close to whole hertz is taken as whole. */
#define RATE_TOLERANCE 5e-7
#define NANOSECOND 1e-9
#define NOTEWORTHY_BYTES (UINT64_C(4) << 30)

/* More samples than these, at a rate above any instrument's, come from a simulator's fine ticks. */
#define MOST_EXACT_BYTES (UINT64_C(256) << 30)
#define FASTEST_INSTRUMENT_HZ 1e10

enum {
	/* So that decoders can sample in mid-bit. */
	SAMPLES_PER_STEP = 10,
	/* With fewer changes, a grid that leaves out the first and last row may be chance. */
	CHANGES_THAT_SHOW_A_GRID = 8,
	MAX_GRIDS = 4,
};

typedef struct {
	const TimeFacts *facts;
	ChangeLog *log;
	const ChangeFigures *figures;
	const ClientLimits *limits;
	size_t sample_bytes;
	double comfortable, capacity; /* in samples, before any downsampling */
} Choice;

static double seconds(const Choice *choice, double ticks)
{
	return ticks / ratio_value(choice->facts->ticks_per_second);
}

static double rate_of(const TimeFacts *facts, const Sampling *sampling)
{
	return sampling_per_tick(sampling) * ratio_value(facts->ticks_per_second);
}

static double samples_of(const Choice *choice, const Sampling *sampling)
{
	return sampling_per_tick(sampling) * (double)choice->figures->duration;
}

static double bytes_of(const Choice *choice, const Sampling *sampling)
{
	return samples_of(choice, sampling) * (double)choice->sample_bytes;
}

static Sampling with_whole_rate(const TimeFacts *facts, Sampling grid, uint64_t at_least)
{
	grid.samples_per_step = 1;
	grid.samples_per_step = whole_rate_factor(rate_of(facts, &grid), at_least, RATE_TOLERANCE);
	return grid;
}

static Sampling grid_of_ticks(uint64_t step, uint64_t anchor)
{
	return (Sampling){ { 1, step }, 1, anchor, 0, false };
}

Sampling rate_of_ticks(const TimeFacts *facts)
{
	Sampling own = grid_of_ticks(1, 0);

	return facts->meaning == TICKS_ARE_SAMPLES ? own : with_whole_rate(facts, own, 1);
}

static ClockSearch clock_search_for(const Choice *choice)
{
	const TimeFacts *facts = choice->facts;
	uint64_t divisor = choice->figures->gap_divisor, resolution = 1;

	/* Instruments' times can be a digit off either way. A simulator's are only ever rounded. */
	if (facts->meaning == TICKS_ARE_DIGITS)
		return (ClockSearch){ facts->ticks_per_second, 2 * facts->resolution, 0 };
	while (divisor && divisor / resolution % 10 == 0)
		resolution *= 10;
	return (ClockSearch){ facts->ticks_per_second, resolution, resolution };
}

static Sampling grid_of_clock(const Choice *choice, const ClockSearch *search, uint64_t hertz)
{
	return (Sampling){ clock_steps_per_tick(hertz, search->ticks_per_second), 1,
		           choice->figures->first_change, search->tolerance, false };
}

static bool fits_stated_rate(const Choice *choice, Sampling *grid)
{
	ClockSearch search = clock_search_for(choice);
	uint64_t hertz = choice->facts->stated_rate;

	if (!hertz)
		return false;
	/* Times that are more exact than their last digit suggests must not widen the band. */
	search.tolerance = MIN(search.tolerance, (uint64_t)(ratio_value(search.ticks_per_second) /
	                                                    (double)hertz / 4));
	*grid = grid_of_clock(choice, &search, hertz);
	return clock_fits(&search, choice->log, hertz);
}

static bool find_clock(const Choice *choice, Sampling *grid)
{
	ClockSearch search = clock_search_for(choice);
	uint64_t hertz = clock_find(&search, choice->log);

	if (hertz)
		*grid = grid_of_clock(choice, &search, hertz);
	return hertz;
}

static bool keeps_first_state(const Sampling *sampling)
{
	return !sampling->anchor || sampling_place_bound(sampling, sampling->anchor);
}

/* The grids that the changes lie on, from the most exact to the coarsest. */
static size_t list_grids(const Choice *choice, Sampling grids[MAX_GRIDS])
{
	const ChangeFigures *figures = choice->figures;
	uint64_t from_start = common_divisor(figures->gap_divisor, figures->first_change);
	uint64_t to_end = common_divisor(from_start, figures->duration);
	bool is_finely_printed = choice->facts->meaning == TICKS_ARE_DIGITS &&
	                         seconds(choice, (double)choice->facts->resolution) <= NANOSECOND;
	size_t count = 0;

	grids[count++] = grid_of_ticks(MAX(1, to_end), 0);
	if (from_start > to_end)
		grids[count++] = grid_of_ticks(from_start, 0);
	/* The clock that the file names explains an odd start better than chance does. */
	if (samples_of(choice, &grids[count - 1]) > choice->comfortable &&
	    fits_stated_rate(choice, &grids[count]))
		return count + 1;
	if (figures->gap_divisor > from_start)
		grids[count++] = grid_of_ticks(figures->gap_divisor, figures->first_change);
	if (is_finely_printed || samples_of(choice, &grids[count - 1]) > choice->comfortable)
		count += find_clock(choice, &grids[count]);
	return count;
}

static bool pick_grid(const Choice *choice, const Sampling *grids, size_t count, Sampling *chosen)
{
	const struct {
		uint64_t samples_per_step;
		double most_samples;
	} wishes[] = { { SAMPLES_PER_STEP, choice->comfortable },
		       { 1, choice->comfortable },
		       { 1, choice->capacity } };
	/* The first and last row of a CSV may be the bounds of a range, and no samples at all. */
	bool coarsest_first = choice->facts->meaning == TICKS_ARE_DIGITS &&
	                      choice->figures->changes >= CHANGES_THAT_SHOW_A_GRID;

	for (size_t wish = 0; wish < G_N_ELEMENTS(wishes); wish++) {
		coarsest_first |= wishes[wish].most_samples > choice->comfortable;
		for (size_t i = 0; i < count; i++) {
			*chosen = with_whole_rate(choice->facts,
			                          grids[coarsest_first ? count - 1 - i : i],
			                          wishes[wish].samples_per_step);
			if (samples_of(choice, chosen) <= wishes[wish].most_samples &&
			    keeps_first_state(chosen))
				return true;
		}
	}
	/* Last, one on which the first state is shorter than a sample, and gets a whole one. */
	*chosen = with_whole_rate(choice->facts, grids[count - 1], SAMPLES_PER_STEP);
	if (samples_of(choice, chosen) > choice->comfortable)
		*chosen = with_whole_rate(choice->facts, grids[count - 1], 1);
	return samples_of(choice, chosen) <= choice->capacity;
}

static void say_reduced(const Choice *choice, const Sampling *chosen)
{
	const TimeFacts *facts = choice->facts;
	double step = seconds(choice, 1 / ratio_value(chosen->steps_per_tick));
	g_autoptr(GString) message = g_string_new(NULL);

	g_string_printf(message, "sampled at %s%s: ", si(rate_of(facts, chosen), "Hz").text,
	                facts->downsample > 1 ? " before the downsampling" : "");
	if (chosen->tolerance)
		g_string_append_printf(message, "the changes fit a clock of %s to within %s",
		                       si(1 / step, "Hz").text,
		                       si(seconds(choice, (double)chosen->tolerance), "s").text);
	else
		g_string_append_printf(message, "every change lies on a grid of %s",
		                       si(step, "s").text);
	if (chosen->anchor && !chosen->tolerance)
		g_string_append(message, ", to which the start is rounded");
	if (facts->meaning == TICKS_ARE_DIGITS)
		log_notice("%s (samplerate= sets another rate)", message->str);
	else
		log_notice(
			"%s. The file's own %s would take %s (downsample=1 forces it)",
			message->str, si(ratio_value(facts->ticks_per_second), "Hz").text,
			si_bytes((double)choice->figures->duration * (double)choice->sample_bytes)
				.text);
}

static bool round_times(const Choice *choice, double most_samples, Sampling *chosen)
{
	return rounding_choose(&(Rounding){ choice->facts, choice->log, choice->limits,
	                                    choice->comfortable, most_samples },
	                       chosen);
}

/* Whether the exact samples, though the client could take them, are too many to be of use. */
static bool is_needlessly_fine(const Choice *choice, const Sampling *exact)
{
	return bytes_of(choice, exact) > (double)MOST_EXACT_BYTES &&
	       rate_of(choice->facts, exact) > FASTEST_INSTRUMENT_HZ;
}

static bool within_limit(const Choice *choice, const Sampling *sampling, GError **error)
{
	double samples = samples_of(choice, sampling);
	double downsample = (double)MAX(1, choice->facts->downsample);

	if (samples <= choice->capacity && sampling->steps_per_tick.numerator)
		return true;
	return fail(error, ERROR_DATA,
	            "at %s the samples would take %s, and the limit is %s. Use downsample=%.0f "
	            "(pulses shorter than a sample are then lost), or %s",
	            si(rate_of(choice->facts, sampling) / downsample, "Hz").text,
	            si_bytes(samples / downsample * (double)choice->sample_bytes).text,
	            si_bytes((double)choice->limits->sample_bytes).text,
	            pow(10, ceil(log10(samples / choice->comfortable))), choice->facts->remedies);
}

/* Whether the client's lower rate, if it asks for one, can be had from these samples. */
static bool gives_kept_rate(const Choice *choice, const Sampling *sampling)
{
	double kept = choice->limits->kept.rate;

	return kept <= 0 || (fmod(round(rate_of(choice->facts, sampling)), kept) == 0 &&
	                     samples_of(choice, sampling) <= choice->capacity);
}

static bool reduce(const Choice *choice, Sampling own, Sampling *chosen, GError **error)
{
	Sampling grids[MAX_GRIDS];
	size_t count = list_grids(choice, grids);

	if (pick_grid(choice, grids, count, chosen)) {
		if (!gives_kept_rate(choice, chosen) && gives_kept_rate(choice, &own)) {
			*chosen = own;
			return true;
		}
		if (is_needlessly_fine(choice, chosen) &&
		    round_times(choice, (double)MOST_EXACT_BYTES / (double)choice->sample_bytes,
		                chosen))
			return true;
		if (choice->facts->meaning == TICKS_ARE_DIGITS || sampling_per_tick(chosen) < 1)
			say_reduced(choice, chosen);
		else if (bytes_of(choice, chosen) > (double)NOTEWORTHY_BYTES)
			log_notice("the changes lie on no coarser grid, so the samples come to %s; "
			           "for fewer, use downsample=, %s",
			           si_bytes(bytes_of(choice, chosen)).text,
			           choice->facts->remedies);
		return true;
	}

	/* A VCD's downsample counts from its own rate, so that is the one to quote. */
	Sampling refused = choice->facts->meaning == TICKS_ARE_DIGITS ? *chosen : own;

	return round_times(choice, choice->capacity, chosen) ||
	       within_limit(choice, &refused, error);
}

bool rate_choose(const TimeFacts *facts, ChangeLog *log, size_t sample_bytes,
                 const ClientLimits *limits, Sampling *chosen, GError **error)
{
	double duration =
		(double)change_log_figures(log)->duration / ratio_value(facts->ticks_per_second);
	/* Two samples are kept back for the rounded bounds. */
	double capacity = (double)limits_samples_in_time(limits, sample_bytes, duration) - 2;
	Choice choice = { facts,
		          log,
		          change_log_figures(log),
		          limits,
		          sample_bytes,
		          fmin((double)COMFORTABLE_BYTES / (double)sample_bytes, capacity),
		          fmin(capacity * (double)MAX(1, facts->downsample), 0x1p64) };

	if (facts->forced_rate) {
		*chosen = (Sampling){ clock_steps_per_tick(facts->forced_rate,
			                                   facts->ticks_per_second),
			              1, 0, facts->resolution, false };
		return within_limit(&choice, chosen, error);
	}

	bool is_stated = facts->keeps_stated_rate && fits_stated_rate(&choice, chosen) &&
	                 keeps_first_state(chosen);

	if (!is_stated)
		*chosen = rate_of_ticks(facts);
	else if (samples_of(&choice, chosen) <= choice.capacity)
		return true;
	if (facts->meaning == TICKS_ARE_SAMPLES)
		return within_limit(&choice, chosen, error);
	if (facts->meaning == TICKS_SUGGEST_RATE &&
	    samples_of(&choice, chosen) <= choice.comfortable)
		return true;
	return reduce(&choice, *chosen, chosen, error);
}
