/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A listener on an SPI bus. Samples count from the first run. */
#pragma once

#include "runs/run.h"

typedef enum { SPI_MISO, SPI_MOSI, SPI_DIRECTIONS } SpiDirection;

enum { SPI_MAX_WORD_BITS = 1 << 20 };

typedef struct {
	/* Masks in the levels; 0 if not connected. The clock and one data line are needed. */
	uint64_t clock, select, data[SPI_DIRECTIONS];
	bool is_select_active_high;
	bool reads_on_falling_edge; /* in modes 1 and 2, where CPOL differs from CPHA */
	bool is_lsb_first;
	size_t word_bits;
} SpiSettings;

typedef enum {
	/* With a select line, one of these two comes at sample 0, and then at each of its edges. */
	SPI_SELECT = 1 << 0,
	SPI_DESELECT = 1 << 1,
	SPI_WORD = 1 << 2,
} SpiEventKind;

/* A clock edge on which the data lines were read. */
typedef struct {
	uint64_t at, levels;
} SpiBit;

typedef struct {
	SpiEventKind kind;
	uint64_t at; /* where it became known: the select edge, or the clock edge of the last bit */
	/* In order of time: a word's bits or, at SPI_DESELECT, those that made no whole word. */
	const SpiBit *bits;
	size_t bit_count;
	/* Of SPI_WORD: spi_word_size() bytes, the highest first. NULL if not connected. */
	const uint8_t *words[SPI_DIRECTIONS];
} SpiEvent;

typedef void SpiSink(void *data, const SpiEvent *event);
typedef struct Spi Spi;

bool spi_settings_are_valid(const SpiSettings *settings);

static inline size_t spi_word_size(const SpiSettings *settings)
{
	return (settings->word_bits + 7) / 8;
}

/* The settings must be valid. `wanted` is a mask of the kinds that the sink gets, in time order. */
Spi *spi_new(const SpiSettings *settings, unsigned wanted, SpiSink *sink, void *data);
void spi_free(Spi *spi);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spi, spi_free)

void spi_feed(Spi *spi, const NarrowRun *runs, size_t count);

/* The number of samples fed. Not for use in the sink. */
uint64_t spi_position(const Spi *spi);

/* The bits of the word that is under way, and their number. Not for use in the sink. */
const SpiBit *spi_unfinished_word(const Spi *spi, size_t *bit_count);
