/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/timebase/rounding.h"

#include <inttypes.h>
#include <math.h>

#include "base/log.h"
#include "base/si.h"
#include "input/numbers/units.h"

enum {
	MOST_DELAY_SAMPLES = 16,
	/* Rare glitches may be widened. Where short pulses are more frequent, they are the signal.
	 */
	CHANGES_PER_WIDENED_PULSE = 100,
	LEAST_SAMPLES_PER_CHANGE = 10,
};

/* What a rate does to changes that lie close together. */
typedef struct {
	uint64_t longest_delay;  /* in samples */
	uint64_t widened_pulses; /* that are shorter than the one sample which they get */
} Crowding;

/*
 * Notes which channels have just changed. Returns whether one of them has changed before, within
 * the same series of changes that are too close for a sample each.
 */
static bool note_flips(const uint64_t *state, uint64_t *before, uint64_t *moved, size_t words,
                       bool is_crowded)
{
	uint64_t twice = 0;

	for (size_t i = 0; i < words; i++) {
		uint64_t flips = state[i] ^ before[i], earlier = is_crowded ? moved[i] : 0;

		twice |= earlier & flips;
		moved[i] = earlier | flips;
		before[i] = state[i];
	}
	return twice;
}

static bool crowding_is_harmless(ChangeLog *log, const Sampling *sampling, Crowding *crowding)
{
	uint64_t changes = change_log_figures(log)->changes, placed = 0;
	size_t words = change_log_state_words(log);
	const uint64_t *state = change_log_rewind(log);
	g_autofree uint64_t *before = g_memdup2(state, words * sizeof(*state));
	g_autofree uint64_t *moved = g_new0(uint64_t, words);

	*crowding = (Crowding){ 0 };
	for (uint64_t i = 0; i < changes; i++) {
		uint64_t place = sampling_place_change(sampling, change_log_next_time(log));

		change_log_next_state(log);
		crowding->widened_pulses +=
			note_flips(state, before, moved, words, place <= placed);
		placed = MAX(place, placed + 1);
		crowding->longest_delay = MAX(crowding->longest_delay, placed - place);
		if (crowding->longest_delay > MOST_DELAY_SAMPLES ||
		    crowding->widened_pulses > changes / CHANGES_PER_WIDENED_PULSE)
			return false;
	}
	return true;
}

static void say_rounded(const Rounding *rounding, uint64_t hertz, const Crowding *crowding)
{
	g_autoptr(GString) message = g_string_new(NULL);

	g_string_printf(message, "sampled at %s, ", si((double)hertz, "Hz").text);
	if (rounding->limits->keeps_samples)
		g_string_append_printf(message, "the finest rate that fits in %s of memory",
		                       si_bytes((double)rounding->limits->sample_bytes).text);
	else
		g_string_append(message, "as the changes lie on no grid that is coarse enough");
	g_string_append_printf(
		message, ": no change is lost or out of order, but each may be off by up to %s",
		si((0.5 + (double)crowding->longest_delay) / (double)hertz, "s").text);
	if (crowding->widened_pulses)
		g_string_append_printf(
			message, ", and short pulses are widened to a sample (%" PRIu64 " in all)",
			crowding->widened_pulses);
	log_notice("%s. For exact times use %s", message->str, rounding->facts->remedies);
}

static bool try_rate(const Rounding *rounding, double rate, Sampling *chosen)
{
	uint64_t hertz = (uint64_t)fmin(rate, MAX_RATE);
	Sampling sampling = { .samples_per_step = 1, .keeps_apart = true };
	Crowding crowding;

	if (hertz)
		sampling.steps_per_tick =
			clock_steps_per_tick(hertz, rounding->facts->ticks_per_second);
	if (!sampling.steps_per_tick.numerator ||
	    !crowding_is_harmless(rounding->log, &sampling, &crowding))
		return false;
	say_rounded(rounding, hertz, &crowding);
	*chosen = sampling;
	return true;
}

bool rounding_choose(const Rounding *rounding, Sampling *chosen)
{
	const ChangeFigures *figures = change_log_figures(rounding->log);
	double seconds = (double)figures->duration / ratio_value(rounding->facts->ticks_per_second);
	double finest = (rounding->most_samples - MOST_DELAY_SAMPLES) / seconds;
	double least_samples = fmax(rounding->comfortable_samples / 10,
	                            LEAST_SAMPLES_PER_CHANGE * (double)figures->changes);

	if (finest < 1)
		return false;
	for (int power = (int)fmax(0, ceil(log10(least_samples / seconds)));
	     !rounding->limits->keeps_samples && pow(10, power) < finest; power++)
		if (try_rate(rounding, pow(10, power), chosen))
			return true;
	return try_rate(rounding, finest, chosen);
}
