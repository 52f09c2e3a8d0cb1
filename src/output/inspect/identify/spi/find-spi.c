/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/spi/find-spi.h"

#include "output/inspect/identify/glimpse.h"
#include "output/inspect/identify/spi/spi-wiring.h"
#include "output/inspect/identify/uart/uart-format.h"

enum { SURE_UART_WORDS = 12 };

/* The decoder's order, in which the data lines go by SpiDirection. */
enum { CLOCK_PIN, FIRST_DATA_PIN, SELECT_PIN = FIRST_DATA_PIN + SPI_DIRECTIONS };

typedef struct {
	SpiSettings settings;
	size_t words, selections, cut_selections;
	Glimpse glimpses[SPI_DIRECTIONS];
	size_t preambles;    /* of MDIO */
	size_t high_ends[2]; /* the words, on any line, whose first and whose last bit is high */
	uint64_t late_start; /* see Finding */

	size_t selected_words;
	bool saw_select;
	uint64_t recent_bytes;
} Trial;

/* A frame of MDIO has 64 bits: 32 ones, and then 01 or 00. */
static void watch_for_mdio(Trial *trial, uint8_t byte)
{
	trial->recent_bytes = trial->recent_bytes << 8 | byte;
	trial->preambles +=
		(trial->recent_bytes >> 7 & UINT64_C(0x1ffffffff)) == UINT64_C(0x1fffffffe);
}

static void take_word(Trial *trial, const SpiEvent *event)
{
	trial->words++;
	trial->selected_words++;
	for (SpiDirection direction = 0; direction < SPI_DIRECTIONS; direction++) {
		uint32_t word = 0;

		if (!event->words[direction])
			continue;
		for (size_t i = 0; i < spi_word_size(&trial->settings); i++)
			word = word << 8 | event->words[direction][i];
		glimpse_add(&trial->glimpses[direction], word);
		watch_for_mdio(trial, (uint8_t)word);
		trial->high_ends[0] += word >> (trial->settings.word_bits - 1);
		trial->high_ends[1] += word & 1;
	}
}

static void take_event(void *data, const SpiEvent *event)
{
	Trial *trial = data;

	if (event->kind == SPI_WORD) {
		take_word(trial, event);
	} else if (event->kind == SPI_SELECT) {
		trial->saw_select = event->at > 0;
		trial->selected_words = 0;
	} else if (trial->saw_select && (trial->selected_words || event->bit_count)) {
		trial->selections++;
		trial->cut_selections += event->bit_count > 0;
	}
}

/* Without a select line, the decoder counts bits from the very start of the capture. */
static bool begins_within_word(const Line *clock, const SpiFraming *framing,
                               const SpiWiring *wiring)
{
	Trace trace = line_trace(clock);
	size_t edges = framing->select ? 0 : trace_edges_until(&trace, framing->word_start - 1);

	return (edges + (trace.first_level == wiring->reads_on_falling_edge)) / 2 %
	               framing->word_bits !=
	       0;
}

static Trial try_bus(const Line *clock, const SpiFraming *framing, const SpiWiring *wiring)
{
	Line aligned = *clock;
	Scene scene = { .lines = { &aligned, wiring->data[0], wiring->data[1], framing->select } };
	Trial trial = { .settings = { .clock = 1 << CLOCK_PIN,
		                      .select = framing->select ? 1 << SELECT_PIN : 0,
		                      .is_select_active_high = framing->is_active_high,
		                      .reads_on_falling_edge = wiring->reads_on_falling_edge,
		                      .word_bits = framing->word_bits } };

	for (SpiDirection direction = 0; direction < SPI_DIRECTIONS; direction++)
		trial.settings.data[direction] =
			wiring->data[direction] ? UINT64_C(1) << (FIRST_DATA_PIN + direction) : 0;
	if (begins_within_word(clock, framing, wiring))
		aligned.start = trial.late_start = framing->word_start - 1;
	while (scene_next(&scene)) {
		g_autoptr(Spi) spi = spi_new(&trial.settings, SPI_SELECT | SPI_DESELECT | SPI_WORD,
		                             take_event, &trial);
		g_autoptr(GArray) runs = scene_runs(&scene);

		trial.saw_select = false;
		spi_feed(spi, (const void *)runs->data, runs->len);
	}
	return trial;
}

static bool is_convincing(const Trial *trial, const SpiFraming *framing, size_t line_count)
{
	bool is_mdio = !trial->settings.select && 12 * trial->preambles > trial->words;
	/* Any pattern that repeats is one word of some length, over and over. */
	bool is_pattern = !trial->settings.select && trial->settings.word_bits != 8 &&
	                  !glimpse_varies(&trial->glimpses[SPI_MOSI]) &&
	                  !glimpse_varies(&trial->glimpses[SPI_MISO]);
	/* The middle of a long I2C message has no start, but each ninth bit is a low acknowledge.
	 */
	bool is_i2c = !trial->settings.select && framing->word_bits == 9 &&
	              !framing->clock_rests_high &&
	              8 * MIN(trial->high_ends[0], trial->high_ends[1]) <= trial->words;

	return !is_pattern && !is_i2c && trial->words >= least_words_among(line_count) &&
	       !is_mdio && trial->cut_selections <= (trial->selections + 1) / 3;
}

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
                         const Trial *trial, uint64_t samplerate)
{
	Finding *finding = finding_new("spi", "SPI", "word");

	finding_connect(finding, CLOCK_PIN, "clk", clock)->least_pulse =
		beat_shorter_width(&clock->beat);
	for (SpiDirection direction = 0; direction < SPI_DIRECTIONS; direction++) {
		if (!wiring->data[direction])
			continue;

		Pin *pin = finding_connect(finding, FIRST_DATA_PIN + direction,
		                           direction == SPI_MISO ? "miso" : "mosi",
		                           wiring->data[direction]);

		pin->least_pulse = clock->beat.period / 2;
		pin->glimpse = glimpse_describe(&trial->glimpses[direction], framing->word_bits);
	}
	if (framing->select)
		finding_connect(finding, SELECT_PIN, "cs", framing->select);
	append_clock_rate(finding->settings, clock->beat.period, samplerate);
	describe_settings(finding, framing, wiring);
	finding->late_start = trial->late_start;
	finding->count = trial->words;
	finding->errors = finding->flaws = trial->cut_selections;
	finding->bit_time = clock->beat.period;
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

		Trial trial = try_bus(clock, framing, &wiring);

		if (is_convincing(&trial, framing, others->len))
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
