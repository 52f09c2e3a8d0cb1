/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The SPI words of one direction since the chip was selected, which may be for ever. */
#pragma once

#include "decode/stand-ins/outlet.h"
#include "runs/spool.h"

/* A record is a word and, if the list is wanted, its span. */
typedef struct {
	size_t word_size, record_size;
	Spool *earlier; /* NULL while the transfer is short */
	GString *latest;
	size_t latest_limit;
} SpiTransfer;

void spi_transfer_init(SpiTransfer *transfer, size_t word_size, bool wants_list);
void spi_transfer_clear(SpiTransfer *transfer);

/* False for one that is all zeros. */
static inline bool spi_transfer_is_kept(const SpiTransfer *transfer)
{
	return transfer->latest;
}

void spi_transfer_add(SpiTransfer *transfer, Span span, const uint8_t *word);
void spi_transfer_restart(SpiTransfer *transfer);

/* The words with blanks between them. Free the result. */
char *spi_transfer_text(const SpiTransfer *transfer);

/* A list with start, end and word in an `entry_type`, which is a named tuple. Needs the lock. */
PyObject *spi_transfer_list(const SpiTransfer *transfer, PyObject *entry_type);
