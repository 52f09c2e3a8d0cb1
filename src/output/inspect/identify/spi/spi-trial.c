/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/spi/spi-trial.h"

#include "output/inspect/identify/finding.h"

static void take_word(SpiTrial *trial, const SpiEvent *event)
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
		other_buses_watch(&trial->other_buses[direction], word, trial->settings.word_bits);
		trial->high_ends[0] += word >> (trial->settings.word_bits - 1);
		trial->high_ends[1] += word & 1;
	}
}

static void take_event(void *data, const SpiEvent *event)
{
	SpiTrial *trial = data;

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
	size_t bits = (edges + (trace.first_level == wiring->reads_on_falling_edge)) / 2;

	return bits % framing->word_bits != 0;
}

SpiTrial spi_try(const Line *clock, const SpiFraming *framing, const SpiWiring *wiring)
{
	Line aligned = *clock;
	Scene scene = { .lines = { &aligned, wiring->data[0], wiring->data[1], framing->select } };
	SpiTrial trial = { .settings = { .clock = 1 << SPI_CLOCK_PIN,
		                         .select = framing->select ? 1 << SPI_SELECT_PIN : 0,
		                         .is_select_active_high = framing->is_active_high,
		                         .reads_on_falling_edge = wiring->reads_on_falling_edge,
		                         .word_bits = framing->word_bits } };

	for (SpiDirection direction = 0; direction < SPI_DIRECTIONS; direction++)
		trial.settings.data[direction] =
			wiring->data[direction] ? UINT64_C(1) << (SPI_FIRST_DATA_PIN + direction)
						: 0;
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

static bool is_other_bus(const SpiTrial *trial, const SpiFraming *framing)
{
	bool has_other_frames = other_buses_explain(&trial->other_buses[SPI_MOSI]) ||
	                        other_buses_explain(&trial->other_buses[SPI_MISO]);
	/* Any pattern that repeats is one word of some length, over and over. */
	bool is_pattern = framing->word_bits != 8 && !glimpse_varies(&trial->glimpses[SPI_MOSI]) &&
	                  !glimpse_varies(&trial->glimpses[SPI_MISO]);
	/* The middle of an I2C message has no start, but each ninth bit is a low acknowledge. */
	bool is_i2c = framing->word_bits == 9 && !framing->clock_rests_high &&
	              8 * MIN(trial->high_ends[0], trial->high_ends[1]) <= trial->words;

	return !framing->select && (has_other_frames || is_pattern || is_i2c);
}

bool spi_is_convincing(const SpiTrial *trial, const SpiFraming *framing, size_t line_count)
{
	return trial->words >= least_words_among(line_count) &&
	       trial->cut_selections <= (trial->selections + 1) / 3 &&
	       !is_other_bus(trial, framing);
}
