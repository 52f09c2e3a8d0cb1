/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "protocols/spi/spi.h"

enum { RUNS_AT_ONCE = 512 };

struct Spi {
	SpiSettings settings;
	unsigned wanted;
	SpiSink *sink;
	void *data;
	/* With this bit flipped, data is read when the clock rises. */
	uint64_t inversion;
	uint64_t levels, position;
	SpiBit *bits;
	size_t bit_count;
	uint8_t *words[SPI_DIRECTIONS];
};

bool spi_settings_are_valid(const SpiSettings *settings)
{
	return settings->clock && (settings->data[SPI_MISO] || settings->data[SPI_MOSI]) &&
	       settings->word_bits >= 1 && settings->word_bits <= SPI_MAX_WORD_BITS;
}

Spi *spi_new(const SpiSettings *settings, unsigned wanted, SpiSink *sink, void *data)
{
	g_assert(spi_settings_are_valid(settings));

	Spi *spi = g_new(Spi, 1);

	*spi = (Spi){ .settings = *settings,
		      .wanted = wanted,
		      .sink = sink,
		      .data = data,
		      .inversion = settings->reads_on_falling_edge ? settings->clock : 0,
		      .bits = g_new(SpiBit, settings->word_bits + RUNS_AT_ONCE) };
	for (size_t i = 0; i < SPI_DIRECTIONS; i++)
		spi->words[i] = settings->data[i] ? g_malloc(spi_word_size(settings)) : NULL;
	return spi;
}

void spi_free(Spi *spi)
{
	if (!spi)
		return;
	for (size_t i = 0; i < SPI_DIRECTIONS; i++)
		g_free(spi->words[i]);
	g_free(spi->bits);
	g_free(spi);
}

/* The bits gather at the line's own place in a word, which saves shifting each of them. */
static inline uint8_t pack_byte(const SpiBit *bits, ptrdiff_t step, size_t width, uint64_t line)
{
	unsigned place = (unsigned)__builtin_ctzll(line);
	uint64_t byte = 0;

#pragma GCC unroll 8
	for (ptrdiff_t i = 0; i < (ptrdiff_t)width; i++)
		byte = (byte << 1 | byte >> 63) | (bits[i * step].levels & line);
	return (uint8_t)(byte >> place | byte << (-place & 63));
}

static inline void pack_word(const Spi *spi, const SpiBit *bits, uint64_t line, uint8_t *bytes)
{
	size_t count = spi->settings.word_bits, done = count % 8;
	ptrdiff_t step = spi->settings.is_lsb_first ? -1 : 1;
	const SpiBit *highest = step < 0 ? bits + count - 1 : bits;

	if (done)
		*bytes++ = pack_byte(highest, step, done, line);
	for (; done < count; done += 8)
		*bytes++ = step < 0 ? pack_byte(highest - done, -1, 8, line)
		                    : pack_byte(highest + done, 1, 8, line);
}

static void report_words(Spi *spi)
{
	size_t width = spi->settings.word_bits, left = spi->bit_count;
	SpiEvent event = { .kind = SPI_WORD,
		           .bits = spi->bits,
		           .bit_count = width,
		           .words = { spi->words[SPI_MISO], spi->words[SPI_MOSI] } };

	if (left < width)
		return;
	for (; left >= width; left -= width, event.bits += width) {
		for (size_t i = 0; i < SPI_DIRECTIONS; i++)
			if (spi->words[i])
				pack_word(spi, event.bits, spi->settings.data[i], spi->words[i]);
		event.at = event.bits[width - 1].at;
		if (spi->wanted & SPI_WORD)
			spi->sink(spi->data, &event);
	}
	memmove(spi->bits, event.bits, left * sizeof(SpiBit));
	spi->bit_count = left;
}

static bool is_selected(const Spi *spi, uint64_t levels)
{
	return !spi->settings.select ||
	       ((levels & spi->settings.select) != 0) == spi->settings.is_select_active_high;
}

static void report_selection(Spi *spi, uint64_t levels)
{
	SpiEventKind kind = is_selected(spi, levels) ? SPI_SELECT : SPI_DESELECT;

	if (spi->settings.select && spi->wanted & kind)
		spi->sink(spi->data, &(SpiEvent){ .kind = kind,
		                                  .at = spi->position,
		                                  .bits = spi->bits,
		                                  .bit_count = spi->bit_count });
	spi->bit_count = 0;
}

/*
 * Takes runs for as long as the select line is as in the first, and returns the run after them.
 * Each run is noted as the next bit, and stays there if the clock says so: that needs no branch.
 */
static const NarrowRun *gather_bits(Spi *spi, const NarrowRun *run, const NarrowRun *end)
{
	uint64_t select = spi->settings.select, position = spi->position;
	uint64_t clock = is_selected(spi, run->levels) ? spi->settings.clock : 0;
	uint64_t before = spi->levels, selection = run->levels & select;
	uint64_t inversion = spi->inversion;
	SpiBit *next = spi->bits + spi->bit_count;

	for (; run < end && run->length; run++) {
		uint64_t levels = run->levels, changed = levels ^ before;

		if (G_UNLIKELY((levels & select) != selection))
			break;
		next->at = position;
		position += run->length;
		next->levels = before = levels;
		next += (changed & (levels ^ inversion) & clock) != 0;
	}
	spi->bit_count = (size_t)(next - spi->bits);
	spi->levels = before;
	spi->position = position;
	return run;
}

void spi_feed(Spi *spi, const NarrowRun *runs, size_t count)
{
	for (const NarrowRun *run = runs, *end = runs + count; run < end;) {
		if (!run->length) {
			run++;
			continue;
		}
		if (!spi->position)
			spi->levels = run->levels;
		if (!spi->position || (run->levels ^ spi->levels) & spi->settings.select)
			report_selection(spi, run->levels);
		run = gather_bits(spi, run, run + MIN(end - run, RUNS_AT_ONCE));
		report_words(spi);
	}
}

uint64_t spi_position(const Spi *spi)
{
	return spi->position;
}

const SpiBit *spi_unfinished_word(const Spi *spi, size_t *bit_count)
{
	*bit_count = spi->bit_count;
	return spi->bits;
}
