/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/uart/uart-format.h"

#include <math.h>

#include "output/inspect/identify/uart/uart-evidence.h"

enum { LEAST_BITS = 5, SCREENED_EDGES = 768, JUDGED_EDGES = 8192 };
/*
 * How many different words it takes to prefer another format to 8N1. Seven bits mostly carry text,
 * while the sixteen test bytes 0x00, 0x11, 0x22, ... all have even parity.
 */
enum { WORDS_FOR_PARITY = 17, WORDS_FOR_LENGTH = 12, WORDS_OF_MIXED_TEXT = 8, WORDS_OF_TEXT = 5 };

enum { DMX_RATE = 250000, LEAST_DMX_SLOTS = 24 };

#define LEAST_BIT_TIME 2
/* These add to the fit of a polarity, and so decide only where both fit about as well. */
#define TEXT_MERIT 0.05
#define REST_MERIT 0.03
/* A divider from a common crystal misses a standard rate by up to this. */
#define RATE_TOLERANCE 0.03
/* USB, debug ports and LED strips have round rates above this too, so those are no evidence. */
#define HIGHEST_TELLING_RATE 1000000

static const uint32_t standard_rates[] = {
	110,    300,    600,    1200,   2400,    4800,    9600,    10400,   14400,   19200,  28800,
	31250,  38400,  57600,  74880,  76800,   100000,  115200,  128000,  230400,  250000, 256000,
	460800, 500000, 576000, 921600, 1000000, 1500000, 2000000, 3000000, 4000000, 0
};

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
	/* Beside an error, and before the first rest, frames may pass for good that are not. */
	size_t strays = trial->counted / 32 +
	                MIN(2 * MIN(trial->errors, 2) + trial->unsettled_words, trial->counted / 8);

	if (format.data_bits > UART_USUAL_BITS ||
	    (format.data_bits > LEAST_BITS && trial->top_bit_words > strays &&
	     has_telling_words(trial, WORDS_FOR_PARITY))) {
		if (trial->odd_words <= strays)
			format.parity = UART_PARITY_EVEN;
		else if (trial->counted - trial->odd_words <= strays)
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
	if (shortest < UART_USUAL_BITS && uart_trial_fit(&trials[UART_USUAL_BITS]) >= good_fit &&
	    !has_telling_words(&trials[shortest], WORDS_FOR_LENGTH))
		return trials[UART_USUAL_BITS];
	/* A ninth bit that is nearly always high is the stop bit, now and then misread. */
	if (shortest == UART_USUAL_BITS + 1 && trials[shortest].good >= 32 &&
	    16 * trials[shortest].top_bit_words >= 15 * trials[shortest].counted &&
	    with_parity(&trials[shortest]).parity == UART_PARITY_NONE)
		return trials[UART_USUAL_BITS];
	return trials[shortest];
}

/*
 * Text without pauses has a low top bit, a stop bit and a start bit in a row, and so has good
 * frames when it is inverted too. So the text itself counts as well, and the resting level.
 */
static double merit(const Line *line, const UartTrial *trial)
{
	return uart_trial_fit(trial) + TEXT_MERIT * glimpse_is_text(&trial->glimpse) +
	       REST_MERIT * uart_line_rests(line, &trial->format);
}

static UartTrial try_polarities(const Line *line, double bit_time)
{
	UartTrial plain = try_lengths(line, bit_time, false),
		  inverted = try_lengths(line, bit_time, true);

	return merit(line, &inverted) > merit(line, &plain) ? inverted : plain;
}

static double measured_rate(const UartTrial *trial, uint64_t samplerate)
{
	return (double)samplerate / bit_count_time(&trial->bits, trial->format.bit_time);
}

/* Estimates from few samples a bit are rough, so the standard rates near them are tried too. */
static UartTrial best_trial(const Line *line, uint64_t samplerate)
{
	g_auto(Pulses) pulses = pulses_of(line);
	BitTimes candidates = pulses_bit_times(&pulses);
	UartTrial best = { 0 };

	for (size_t i = 0; i < 2 * candidates.count && uart_trial_fit(&best) < 1; i++) {
		double bit_time = candidates.times[i < candidates.count ? i : i - candidates.count];

		if (i >= candidates.count) {
			uint64_t rate = nearest_rate(standard_rates, (double)samplerate / bit_time,
			                             RATE_TOLERANCE + 0.4 / bit_time);

			bit_time = rate ? (double)samplerate / (double)rate : 0;
		}
		if (bit_time < LEAST_BIT_TIME)
			continue;

		UartTrial trial = try_polarities(line, bit_time);

		if (uart_trial_fit(&trial) > uart_trial_fit(&best))
			best = trial;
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
	       (longer.data_bits <= UART_USUAL_BITS &&
	        uart_try(line, longer, JUDGED_EDGES).errors <= trial->errors);
}

/* One period without a pause carries no words, though its pulses may decode as some. */
static bool is_steady_tone(const Line *line, double bit_time)
{
	Rhythm rhythm = pulse_meter_rhythm(line->meter);

	return rhythm.kind == RHYTHM_STEADY && rhythm.period < 2 * UART_MOST_BITS * bit_time;
}

static bool read_by_pulses(const Line *line, uint64_t samplerate, UartReading *reading)
{
	UartTrial trial = best_trial(line, samplerate);

	if (uart_trial_fit(&trial) < 0.4 || is_steady_tone(line, trial.format.bit_time))
		return false;
	trial = uart_try(line, trial.format, JUDGED_EDGES);

	double measured = measured_rate(&trial, samplerate);
	uint64_t standard = nearest_rate(standard_rates, measured, RATE_TOLERANCE);
	bool has_telling_rate = standard && standard <= HIGHEST_TELLING_RATE;
	UartFormat format = with_parity(&trial);

	if (!uart_is_convincing(&trial, format.data_bits, has_telling_rate, line->deglitched) ||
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

/* Lamps that are off or fully on give too few kinds of pulse, but DMX has one format, and packets.
 */
static bool read_as_dmx(const Line *line, uint64_t samplerate, UartReading *reading)
{
	UartFormat format = { (double)samplerate / DMX_RATE, false, UART_USUAL_BITS,
		              UART_PARITY_NONE };

	for (int is_inverted = 0; is_inverted < 2 && format.bit_time >= LEAST_BIT_TIME;
	     is_inverted++) {
		format.is_inverted = is_inverted;

		UartTrial trial = uart_try(line, format, JUDGED_EDGES);

		/* The capture may end within a break. */
		if (!trial.start_codes || trial.breaks > trial.start_codes + 1 ||
		    trial.good < LEAST_DMX_SLOTS * trial.start_codes ||
		    trial.good < 50 * trial.flaws)
			continue;
		*reading = (UartReading){ .rate = DMX_RATE,
			                  .measured_rate = measured_rate(&trial, samplerate),
			                  .trial = uart_try(line, format, 0) };
		return true;
	}
	return false;
}

bool uart_read_line(const Line *line, uint64_t samplerate, UartReading *reading)
{
	return read_as_dmx(line, samplerate, reading) || read_by_pulses(line, samplerate, reading);
}
