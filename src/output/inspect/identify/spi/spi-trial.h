/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decodes some lines as SPI with one setting, and counts what speaks for and against that. */
#pragma once

#include "output/inspect/identify/glimpse.h"
#include "output/inspect/identify/spi/other-buses.h"
#include "output/inspect/identify/spi/spi-wiring.h"

/* The decoder's order, in which the data lines go by SpiDirection. */
enum { SPI_CLOCK_PIN, SPI_FIRST_DATA_PIN, SPI_SELECT_PIN = SPI_FIRST_DATA_PIN + SPI_DIRECTIONS };

typedef struct {
	SpiSettings settings;
	size_t words, selections, cut_selections;
	Glimpse glimpses[SPI_DIRECTIONS];
	OtherBuses other_buses[SPI_DIRECTIONS];
	size_t high_ends[2]; /* the words, on any line, whose first and whose last bit is high */
	uint64_t late_start; /* see Finding */

	size_t selected_words;
	bool saw_select;
} SpiTrial;

SpiTrial spi_try(const Line *clock, const SpiFraming *framing, const SpiWiring *wiring);

/* `line_count` is the number of lines that its own were chosen from. */
bool spi_is_convincing(const SpiTrial *trial, const SpiFraming *framing, size_t line_count);
