/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/uart/uart-format.h"

#include <math.h>

enum { LEAST_BITS = 5, USUAL_BITS = 8, SCREENED_EDGES = 768, JUDGED_EDGES = 8192 };
/*
 * How many different words it takes to prefer another format to 8N1. Seven bits mostly carry text,
 * while the sixteen test bytes 0x00, 0x11, 0x22, ... all have even parity.
 */
enum { WORDS_FOR_PARITY = 17, WORDS_FOR_LENGTH = 12, WORDS_OF_MIXED_TEXT = 8, WORDS_OF_TEXT = 5 };

#define LEAST_BIT_TIME 2
/* A divider from a common crystal misses a standard rate by up to this. */
#define RATE_TOLERANCE 0.03
#define LOW_SPEED_USB_RATE 1500000

static const uint32_t standard_rates[] = {
	110,    300,    600,    1200,   2400,    4800,    9600,    10400,   14400,   19200,  28800,
	31250,  38400,  57600,  74880,  76800,   100000,  115200,  128000,  230400,  250000, 256000,
	460800, 500000, 576000, 921600, 1000000, 1500000, 2000000, 3000000, 4000000, 0
};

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
	/* One filler may make up most of a UART's words, as with MIDI. Two are the symbols of a
	 * code. */
	bool has_two_symbols = 4 * trial->lone_words > 3 * trial->good &&
	                       (!has_standard_rate || share_outside(trial->lone_pulses, 1) > 0.2);
	bool has_one_width = share_outside(low, 1) < 0.1;
	bool is_manchester =
		share_of_lengths(low, 1, 2) > 0.92 && share_of_lengths(high, 1, 2) > 0.92;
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

static bool is_convincing(const UartTrial *trial, unsigned data_bits, bool has_standard_rate,
                          bool is_deglitched)
{
	bool is_varied = share_outside(trial->pulses[0], 2) >= 0.08 &&
	                 share_outside(trial->pulses[1], 1) >= 0.04;
	bool has_usual_length = data_bits == USUAL_BITS || trial->format.data_bits == USUAL_BITS;
	unsigned unusual_traits = !has_standard_rate + !has_usual_length;
	/* With few samples to a bit, any edge seems to lie between two. */
	bool is_coarse = trial->format.bit_time < 5;

	if (!trial->good || is_other_code(trial, has_standard_rate) ||
	    trial->breaks > trial->good / 2 + 1 ||
	    (unusual_traits && is_coarse && trial->good < 48))
		return false;
	/* What was taken for glitches may be the signal itself, such as the short pulses of 1-Wire.
	 */
	if (is_varied && trial->distinct_words >= (has_usual_length ? 6 : 12))
		return trial->good >=
		       6 + weight_of_flaws(trial, unusual_traits, is_coarse || is_deglitched);
	return !unusual_traits && trial->good >= weight_of_flaws(trial, 0, true) &&
	       trial->breaks <= trial->good / 4 &&
	       trial->good_edges >= (trial->format.data_bits == USUAL_BITS ? 8 : 16);
}

static bool has_telling_words(const UartTrial *trial, size_t enough)
{
	double text_share = glimpse_text_share(&trial->glimpse, 0x7f);

	return trial->distinct_words >= (text_share >= 0.9   ? WORDS_OF_TEXT
	                                 : text_share >= 0.8 ? WORDS_OF_MIXED_TEXT
	                                                     : enough);
}

/* Takes the last bit of the words for a parity bit if it behaves as one. */
static UartFormat with_parity(const UartTrial *trial)
{
	UartFormat format = trial->format;
	/* Beside an error, a frame or two may pass for good that are not. */
	size_t strays = trial->good / 32 + MIN(2 * MIN(trial->errors, 2), trial->good / 8);

	if (format.data_bits > USUAL_BITS ||
	    (format.data_bits > LEAST_BITS && trial->top_bit_words > strays &&
	     has_telling_words(trial, WORDS_FOR_PARITY))) {
		if (trial->odd_words <= strays)
			format.parity = UART_PARITY_EVEN;
		else if (trial->good - trial->odd_words <= strays)
			format.parity = UART_PARITY_ODD;
		else if (!trial->top_bit_words)
			format.parity = UART_PARITY_ZERO;
	}
	format.data_bits -= format.parity != UART_PARITY_NONE;
	return format;
}

/* Where frames have pauses between them, all lengths from the true one up fit. */
static UartTrial try_lengths(const Line *line, double bit_time, bool is_inverted)
{
	UartTrial trials[UART_MOST_BITS + 1];
	unsigned best = LEAST_BITS, shortest = LEAST_BITS;

	for (unsigned bits = LEAST_BITS; bits <= UART_MOST_BITS; bits++) {
		trials[bits] = uart_try(
			line, (UartFormat){ bit_time, is_inverted, bits, UART_PARITY_NONE },
			SCREENED_EDGES);
		if (uart_trial_fit(&trials[bits]) > uart_trial_fit(&trials[best]))
			best = bits;
	}

	double good_fit = uart_trial_fit(&trials[best]) - 0.015;

	while (uart_trial_fit(&trials[shortest]) < good_fit ||
	       trials[shortest].errors > trials[best].errors + 2 + trials[best].frames / 64)
		shortest++;
	if (shortest < USUAL_BITS && uart_trial_fit(&trials[USUAL_BITS]) >= good_fit &&
	    !has_telling_words(&trials[shortest], WORDS_FOR_LENGTH))
		return trials[USUAL_BITS];
	/* A ninth bit that is nearly always high is the stop bit, now and then misread. */
	if (shortest == USUAL_BITS + 1 && trials[shortest].good >= 32 &&
	    16 * trials[shortest].top_bit_words >= 15 * trials[shortest].good &&
	    with_parity(&trials[shortest]).parity == UART_PARITY_NONE)
		return trials[USUAL_BITS];
	return trials[shortest];
}

static double measured_rate(const UartTrial *trial, uint64_t samplerate)
{
	return (double)samplerate / bit_count_time(&trial->bits, trial->format.bit_time);
}

/* A standard rate that is near is a candidate too: with few samples to a bit, estimates are rough.
 */
static UartTrial best_trial(const Line *line, uint64_t samplerate)
{
	g_auto(Pulses) pulses = pulses_of(line);
	BitTimes candidates = pulses_bit_times(&pulses);
	UartTrial best = { 0 };

	for (size_t i = 0; i < 2 * candidates.count && uart_trial_fit(&best) < 1; i++) {
		double bit_time = candidates.times[i % candidates.count];

		if (i >= candidates.count) {
			uint64_t rate = nearest_rate(standard_rates, (double)samplerate / bit_time,
			                             RATE_TOLERANCE + 0.4 / bit_time);

			bit_time = rate ? (double)samplerate / (double)rate : 0;
		}
		for (int is_inverted = 0; is_inverted < 2 && bit_time >= LEAST_BIT_TIME;
		     is_inverted++) {
			UartTrial trial = try_lengths(line, bit_time, is_inverted);

			if (uart_trial_fit(&trial) > uart_trial_fit(&best))
				best = trial;
		}
	}
	return best;
}

static UartTrial try_rate(const Line *line, UartFormat format, uint64_t samplerate, uint64_t rate,
                          size_t most_edges)
{
	format.bit_time = (double)samplerate / (double)rate;
	return uart_try(line, format, most_edges);
}

static bool is_length_open(const Line *line, const UartTrial *trial)
{
	UartFormat longer = trial->format;

	longer.data_bits++;
	return !has_telling_words(trial, WORDS_OF_MIXED_TEXT) ||
	       (longer.data_bits <= USUAL_BITS &&
	        uart_try(line, longer, JUDGED_EDGES).errors <= trial->errors);
}

bool uart_read_line(const Line *line, uint64_t samplerate, UartReading *reading)
{
	UartTrial trial = best_trial(line, samplerate);

	if (uart_trial_fit(&trial) < 0.4)
		return false;
	trial = uart_try(line, trial.format, JUDGED_EDGES);

	double measured = measured_rate(&trial, samplerate);
	uint64_t standard = nearest_rate(standard_rates, measured, RATE_TOLERANCE);
	bool has_telling_rate = standard && standard != LOW_SPEED_USB_RATE;
	UartFormat format = with_parity(&trial);

	if (!is_convincing(&trial, format.data_bits, has_telling_rate, line->deglitched) ||
	    format.data_bits == UART_MOST_BITS || measured < 1)
		return false;
	*reading = (UartReading){ .rate = (uint64_t)llround(measured),
		                  .measured_rate = measured,
		                  .is_length_guessed = is_length_open(line, &trial) };
	if (standard &&
	    try_rate(line, format, samplerate, standard, JUDGED_EDGES).errors <=
	            try_rate(line, format, samplerate, reading->rate, JUDGED_EDGES).errors +
	                    trial.frames / 100)
		reading->rate = standard;
	reading->trial = try_rate(line, format, samplerate, reading->rate, 0);
	return true;
}
