/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes text of a file's bytes: gzip is unpacked, and UTF-16 becomes UTF-8. */
#pragma once

#include "input/source/byte-sink.h"

typedef struct TextDecoder TextDecoder;

TextDecoder *text_decoder_new(ByteSink next);
void text_decoder_free(TextDecoder *decoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextDecoder, text_decoder_free)

bool text_decoder_take(TextDecoder *decoder, const char *bytes, size_t size, GError **error);
bool text_decoder_end(TextDecoder *decoder, GError **error);

/* As much of a file's first text as it takes to tell its format. */
GString *text_decode_start(const char *bytes, size_t size);
