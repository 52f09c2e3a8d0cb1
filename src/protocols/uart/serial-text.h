/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells text from binary data on a serial line. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether it is UTF-8 with no control characters but those that a terminal's log has. */
bool serial_is_text(const uint8_t *bytes, size_t size);

/*
 * Whether a line of text ends before `bytes[size]`, which is `next`, or -1 if that has not come
 * yet. A binary message may hold the code of a newline too, and must stay whole.
 */
bool serial_line_ends(const uint8_t *bytes, size_t size, int next);
