/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Users' text inside JSON or a table's cell. */
#pragma once

#include <stddef.h>

/* The most that one byte of text becomes. */
enum { ESCAPED_BYTES = 6 };

/*
 * UTF-8, with backslashes and control characters escaped as in JSON, so that it stays on one line
 * and cannot steer a terminal. `quote` stands for a quotation mark. Returns the end of what it
 * wrote.
 */
char *put_escaped(char *out, const char *text, size_t size, const char *quote);
