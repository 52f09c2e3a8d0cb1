/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The data lines of an SPI clock, and the clock edge on which they are read. */
#pragma once

#include "output/inspect/identify/spi/spi-framing.h"
#include "protocols/spi/spi.h"

typedef struct {
	const Line *data[SPI_DIRECTIONS]; /* one may be NULL */
	bool reads_on_falling_edge;
	bool is_direction_guessed;
	size_t data_lines; /* that were seen; two are taken */
} SpiWiring;

/* Returns false if there is no data line, or too many for SPI and no names to choose by. */
bool spi_find_wiring(const Line *clock, const SpiFraming *framing, const GPtrArray *others,
                     SpiWiring *wiring);
