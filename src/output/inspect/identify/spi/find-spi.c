/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/spi/find-spi.h"

#include "output/inspect/identify/spi/spi-trial.h"
#include "output/inspect/identify/uart/uart-format.h"

enum { SURE_UART_WORDS = 12 };

static void describe_settings(Finding *finding, const SpiFraming *framing, const SpiWiring *wiring)
{
	bool cpol = framing->clock_rests_high, cpha = cpol != wiring->reads_on_falling_edge;

	g_string_append_printf(finding->settings, ", mode %d, %s", 2 * cpol + cpha,
	                       !framing->select          ? "no select line"
	                       : framing->is_active_high ? "select active high"
	                                                 : "select active low");
	if (framing->is_active_high)
		finding_set_option(finding, "cs_polarity", g_variant_new_string("active-high"));
	if (cpol)
		finding_set_option(finding, "cpol", g_variant_new_int64(1));
	if (cpha)
		finding_set_option(finding, "cpha", g_variant_new_int64(1));
	if (framing->word_bits != 8) {
		finding_set_option(finding, "wordsize", g_variant_new_int64(framing->word_bits));
		g_string_append_printf(finding->settings, ", words of %u bits", framing->word_bits);
	}
	finding_add_guess(finding, "that the highest bit comes first");
	if (wiring->is_direction_guessed)
		finding_add_guess(finding, wiring->data[SPI_MISO]
		                                   ? "which line is MOSI and which MISO"
		                                   : "that the data line is MOSI");
	if (wiring->data_lines > SPI_DIRECTIONS)
		finding_add_guess(finding,
		                  "which two of the lines that follow the clock are meant");
}

static Finding *describe(const Line *clock, const SpiFraming *framing, const SpiWiring *wiring,
                         const SpiTrial *trial, uint64_t samplerate)
{
	Finding *finding = finding_new("spi", "SPI", "word");

	finding_connect(finding, SPI_CLOCK_PIN, "clk", clock)->least_pulse =
		beat_least_pulse(&clock->beat);
	for (SpiDirection direction = 0; direction < SPI_DIRECTIONS; direction++) {
		if (!wiring->data[direction])
			continue;

		Pin *pin = finding_connect(finding, SPI_FIRST_DATA_PIN + direction,
		                           direction == SPI_MISO ? "miso" : "mosi",
		                           wiring->data[direction]);

		pin->least_pulse = clock->beat.fastest / 2;
		pin->glimpse = glimpse_describe(&trial->glimpses[direction], framing->word_bits);
	}
	if (framing->select)
		finding_connect(finding, SPI_SELECT_PIN, "cs", framing->select);
	append_clock_rate(finding->settings, &clock->beat, samplerate);
	describe_settings(finding, framing, wiring);
	finding->late_start = trial->late_start;
	finding->count = trial->words;
	finding->errors = finding->flaws = trial->cut_selections;
	finding->bit_time = clock->beat.fastest;
	finding->least_bit_time = LEAST_CLOCK_PERIOD;
	return finding;
}

/* A UART that runs from the same crystal keeps step with a busy clock, as its data does. */
static bool is_slower_uart(const Line *line, const Line *clock, uint64_t samplerate)
{
	UartReading reading;

	return line && samplerate && beat_shorter_width(&line->beat) > 1.5 * clock->beat.period &&
	       uart_read_line(line, samplerate, &reading) &&
	       reading.trial.distinct_words >= SURE_UART_WORDS &&
	       reading.trial.format.bit_time > 1.5 * clock->beat.period;
}

static bool find_wiring(const Search *search, const Line *clock, const SpiFraming *framing,
                        GPtrArray *others, SpiWiring *wiring)
{
	for (bool has_uart = true; has_uart;) {
		if (!spi_find_wiring(clock, framing, others, wiring))
			return false;
		has_uart = false;
		for (SpiDirection direction = 0; direction < SPI_DIRECTIONS; direction++)
			if (is_slower_uart(wiring->data[direction], clock, search->samplerate))
				has_uart =
					g_ptr_array_remove(others, (void *)wiring->data[direction]);
	}
	return true;
}

static void find_for_clock(Search *search, const Line *clock, GPtrArray *others)
{
	g_autoptr(GArray) framings = spi_framings(clock, others);

	for (guint i = 0; i < framings->len; i++)
		g_ptr_array_remove(others, (void *)g_array_index(framings, SpiFraming, i).select);
	for (guint i = 0; i < framings->len; i++) {
		const SpiFraming *framing = &g_array_index(framings, SpiFraming, i);
		SpiWiring wiring;

		/* The end of a capture alone does not say where the decoder begins its words. */
		if ((clock->start && !framing->select) ||
		    !find_wiring(search, clock, framing, others, &wiring))
			continue;

		SpiTrial trial = spi_try(clock, framing, &wiring);

		if (spi_is_convincing(&trial, framing, others->len))
			g_ptr_array_add(search->findings, describe(clock, framing, &wiring, &trial,
			                                           search->samplerate));
	}
}

void find_spi(Search *search)
{
	for (guint i = 0; i < search->lines->len; i++) {
		const Line *clock = search_line(search, i);
		g_autoptr(GPtrArray) others = search_partners(search, clock);

		if (others)
			find_for_clock(search, clock, others);
	}
}
