/* SPDX-License-Identifier: GPL-3.0-or-later */
/* UART words as text, in the formats of the installed decoder, and the packets made of them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { AS_ASCII, AS_DECIMAL, AS_HEX, AS_OCTAL, AS_BINARY } WordFormat;

typedef struct {
	WordFormat format;
	unsigned bits;
} WordStyle;

enum { WORD_TEXT_BYTES = 72 };

void uart_word_text(char text[WORD_TEXT_BYTES], uint64_t word, WordStyle style);

/* Words up to a delimiter or a length. Either is negative if it is not used. */
typedef struct {
	int64_t delimiter, length;
	GString *text;
	int64_t word_count;
	uint64_t start;
} WordPacket;

/* Returns whether the word ends the packet. The next word then starts a new one. */
bool word_packet_add(WordPacket *packet, uint64_t start, uint64_t word, WordStyle style);
