/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/timebase/crowding.h"

/* Rare glitches may be widened. Where short pulses are more frequent, they are the signal. */
enum { CHANGES_PER_WIDENED_PULSE = 100 };

/* Notes which channels have just changed. Returns whether one did so before in the same crowd. */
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

bool crowding_is_harmless(ChangeLog *log, const Sampling *sampling, Crowding *crowding)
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
