/* SPDX-License-Identifier: GPL-3.0-or-later */
/* SPI words of any width as text and as Python numbers. */
#pragma once

#include "decode/python.h"

#include <stdint.h>

/* Writes a word in hex, with two digits or more, and a NUL. Returns the place of the NUL. */
char *spi_word_text(char *text, const uint8_t *word, size_t size);

/* Needs Python's lock. */
PyObject *spi_word_object(const uint8_t *word, size_t size);
