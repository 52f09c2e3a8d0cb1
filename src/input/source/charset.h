/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Drops a byte order mark and turns UTF-16 into UTF-8. Other text goes through as it is. */
#pragma once

#include "input/source/byte-sink.h"

typedef struct Charset Charset;

Charset *charset_new(ByteSink next);
void charset_free(Charset *charset);

bool charset_take(Charset *charset, const char *bytes, size_t size, GError **error);
bool charset_end(Charset *charset, GError **error);

/* A copy of a name or unit in UTF-8. Text that is not UTF-8 is taken for Windows-1252. */
char *text_to_utf8(const char *text, size_t size);
