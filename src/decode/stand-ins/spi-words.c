/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "decode/stand-ins/spi-words.h"

#include "decode/stand-ins/digits.h"
#include "decode/stand-ins/objects.h"

char *spi_word_text(char *text, const uint8_t *word, size_t size)
{
	for (; size > 1 && !*word; size--)
		word++;
	if (size > 1 && *word < 0x10) {
		*text++ = UPPER_HEX[*word++];
		size--;
	}
	for (size_t i = 0; i < size; i++) {
		*text++ = UPPER_HEX[word[i] >> 4];
		*text++ = UPPER_HEX[word[i] & 0xf];
	}
	*text = '\0';
	return text;
}

PyObject *spi_word_object(const uint8_t *word, size_t size)
{
	uint64_t value = 0;

	if (size > sizeof(value)) {
		g_autofree char *text = g_malloc(2 * size + 1);

		spi_word_text(text, word, size);
		return made(PyLong_FromString(text, NULL, 16));
	}
	for (size_t i = 0; i < size; i++)
		value = value << 8 | word[i];
	return number(value);
}
