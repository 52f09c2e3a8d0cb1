/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "decode/stand-ins/uart-text.h"

#include <string.h>

#include "decode/stand-ins/digits.h"

void uart_word_text(char text[WORD_TEXT_BYTES], uint64_t word, WordStyle style)
{
	switch (style.format) {
	case AS_ASCII:
		if (word >= ' ' && word <= '~')
			memcpy(text, (char[]){ (char)word, '\0' }, 2);
		else
			stpcpy(put_digits(stpcpy(text, "["), word, UPPER_HEX,
			                  style.bits > 8 ? 3 : 2),
			       "]");
		break;
	case AS_DECIMAL:
		put_digits(text, word, DECIMAL, 1);
		break;
	case AS_HEX:
		put_digits(text, word, UPPER_HEX, (style.bits + 3) / 4);
		break;
	case AS_OCTAL:
		put_digits(text, word, OCTAL, (style.bits + 2) / 3);
		break;
	case AS_BINARY:
		put_digits(text, word, BINARY, style.bits);
		break;
	}
}

bool word_packet_add(WordPacket *packet, uint64_t start, uint64_t word, WordStyle style)
{
	char text[WORD_TEXT_BYTES];

	if (!packet->word_count) {
		packet->start = start;
		g_string_truncate(packet->text, 0);
	} else if (style.format != AS_ASCII) {
		g_string_append_c(packet->text, ' ');
	}
	uart_word_text(text, word, style);
	g_string_append(packet->text, text);

	bool is_whole = ++packet->word_count == packet->length ||
	                (packet->delimiter >= 0 && word == (uint64_t)packet->delimiter);

	if (is_whole)
		packet->word_count = 0;
	return is_whole;
}
