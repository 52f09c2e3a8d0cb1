/* SPDX-License-Identifier: GPL-3.0-or-later */
/* SPI words of any width as text and as Python numbers, and the words of a transfer. */
#pragma once

#include "decode/stand-ins/outlet.h"

/* Writes a word in hex, with two digits or more, and a NUL. Returns the place of the NUL. */
char *spi_word_text(char *text, const uint8_t *word, size_t size);

/* Needs Python's lock. */
PyObject *spi_word_object(const uint8_t *word, size_t size);

/* The words of one direction since the chip was selected. */
typedef struct {
	size_t word_size;
	GString *words;
	GArray *spans; /* NULL unless the list is wanted */
} SpiTransfer;

void spi_transfer_init(SpiTransfer *transfer, size_t word_size, bool wants_list);
void spi_transfer_clear(SpiTransfer *transfer);

void spi_transfer_add(SpiTransfer *transfer, Span span, const uint8_t *word);
void spi_transfer_restart(SpiTransfer *transfer);

/* The words with blanks between them. Free the result. */
char *spi_transfer_text(const SpiTransfer *transfer);

/* A list with start, end and word in an `entry_type`, which is a named tuple. Needs the lock. */
PyObject *spi_transfer_list(const SpiTransfer *transfer, PyObject *entry_type);
