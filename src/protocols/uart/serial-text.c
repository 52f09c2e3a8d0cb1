/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "protocols/uart/serial-text.h"

#include <glib.h>

enum {
	ESCAPE = 0x1b,
	/* Shorter ones may be the head of a message: Modbus's unit 10 begins with a newline. */
	SURE_LINE_BYTES = 3,
	/* This much text before a newline makes a line, even after noise. */
	SURE_LINE_END_BYTES = 16,
};

static bool is_ascii_text(int byte)
{
	return g_ascii_isprint(byte) || byte == '\n' || byte == '\r' || byte == '\t' ||
	       byte == '\b' || byte == ESCAPE;
}

bool serial_is_text(const uint8_t *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		if (bytes[i] < 0x80 && !is_ascii_text(bytes[i]))
			return false;
	return size && g_utf8_validate_len((const char *)bytes, size, NULL);
}

bool serial_line_ends(const uint8_t *bytes, size_t size, int next)
{
	if (!size || bytes[size - 1] != '\n')
		return false;
	if (size < SURE_LINE_BYTES && (next < 0 || next == '\b' || !is_ascii_text(next)))
		return false;
	return serial_is_text(bytes, size) ||
	       (size > SURE_LINE_END_BYTES &&
	        serial_is_text(bytes + size - SURE_LINE_END_BYTES, SURE_LINE_END_BYTES));
}
