/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/uart/uart-evidence.h"

enum { ASCII_BITS = 7, LEAST_CHARACTERS = 6 };

/* The share of a histogram that lies outside its `count` greatest entries. */
static double share_outside(const size_t *histogram, size_t count)
{
	size_t total = 0, first = 0, second = 0;

	for (size_t i = 0; i < UART_MOST_BITS + 2; i++) {
		total += histogram[i];
		second = MAX(second, MIN(first, histogram[i]));
		first = MAX(first, histogram[i]);
	}
	return total ? (double)(total - first - (count > 1 ? second : 0)) / (double)total : 0;
}

static double share_of_lengths(const size_t *histogram, size_t least, size_t most)
{
	size_t total = 0, within = 0;

	for (size_t i = 0; i < UART_MOST_BITS + 2; i++) {
		total += histogram[i];
		within += i >= least && i <= most ? histogram[i] : 0;
	}
	return total ? (double)within / (double)total : 0;
}

/*
 * Many signals decode as a UART without an error: clocks, and the codes of remote controls, sensors
 * and LED strips. But each of those has a mark that bytes do not leave.
 */
static bool is_other_code(const UartTrial *trial, bool has_standard_rate)
{
	const size_t *low = trial->pulses[0], *high = trial->pulses[1];
	bool has_lone_pulses = trial->patterned < (trial->counted + 3) / 4;
	/* A UART may send mostly one filler, as MIDI does. Two are the symbols of a code. */
	bool has_two_symbols = 4 * trial->lone_words > 3 * trial->good &&
	                       (!has_standard_rate || share_outside(trial->lone_pulses, 1) > 0.2);
	bool has_one_width = share_outside(low, 1) < 0.1;
	/* In a short message, the leader and a wide bit, as RC-6 has them, make up a greater share.
	 */
	bool is_manchester = MIN(share_of_lengths(low, 1, 2), share_of_lengths(high, 1, 2)) >
	                     (has_standard_rate || trial->distinct_words >= 24 ? 0.92 : 0.88);
	bool has_fixed_cells = share_outside(trial->periods, 1) < 0.1 && trial->patterned > 2;

	return has_lone_pulses || has_two_symbols || has_one_width || is_manchester ||
	       has_fixed_cells || !(low[1] || high[1]);
}

/* Random bits have a right stop bit in every other frame, so a flaw outweighs many good ones. */
static size_t weight_of_flaws(const UartTrial *trial, unsigned unusual_traits, bool is_doubtful)
{
	if (unusual_traits > 1)
		return 200 * trial->flaws;
	/* A capture that begins within a frame has a few, however short it is. */
	return 25 * trial->flaws - (unusual_traits || is_doubtful ? 0 : 20 * MIN(trial->flaws, 8));
}

/* Meters send a few characters of seven bits. Three in four random words would be text too. */
static bool is_short_text(const UartTrial *trial)
{
	return trial->format.data_bits == ASCII_BITS && trial->distinct_words >= LEAST_CHARACTERS &&
	       glimpse_text_share(&trial->glimpse, UINT32_MAX) >= 0.95;
}

bool uart_is_convincing(const UartTrial *trial, unsigned data_bits, bool has_standard_rate,
                        bool is_deglitched)
{
	bool is_varied = share_outside(trial->pulses[0], 2) >= 0.08 &&
	                 share_outside(trial->pulses[1], 1) >= 0.04;
	bool has_usual_length = data_bits == UART_USUAL_BITS ||
	                        trial->format.data_bits == UART_USUAL_BITS ||
	                        (has_standard_rate && is_short_text(trial));
	unsigned unusual_traits = !has_standard_rate + !has_usual_length;
	/* With few samples to a bit, any edge seems to lie between two. */
	bool is_coarse = trial->format.bit_time < 5;

	if (!trial->good || is_other_code(trial, has_standard_rate) ||
	    trial->breaks > trial->good / 2 + 1 ||
	    (unusual_traits && is_coarse && trial->distinct_words < 24))
		return false;
	/* The supposed glitches may be the signal itself, such as the short pulses of 1-Wire. */
	if (is_varied && trial->distinct_words >= (has_usual_length ? 6 : 12))
		return trial->good >=
		       6 + weight_of_flaws(trial, unusual_traits, is_coarse || is_deglitched);
	return !unusual_traits && trial->good >= weight_of_flaws(trial, 0, true) &&
	       trial->breaks <= trial->good / 4 &&
	       trial->good_edges >= (trial->format.data_bits == UART_USUAL_BITS ? 8 : 16);
}
