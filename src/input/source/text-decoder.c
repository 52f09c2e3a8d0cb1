/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/source/text-decoder.h"

#include "input/source/charset.h"
#include "input/source/gunzip.h"

enum { START_TEXT_BYTES = 64 << 10, START_FILE_BYTES = 4 << 20 };

struct TextDecoder {
	Gunzip *gunzip;
	Charset *charset;
};

static bool pass_to_charset(void *charset, const char *bytes, size_t size, GError **error)
{
	return charset_take(charset, bytes, size, error);
}

TextDecoder *text_decoder_new(ByteSink next)
{
	TextDecoder *decoder = g_new(TextDecoder, 1);

	decoder->charset = charset_new(next);
	decoder->gunzip = gunzip_new((ByteSink){ pass_to_charset, decoder->charset });
	return decoder;
}

void text_decoder_free(TextDecoder *decoder)
{
	if (!decoder)
		return;
	gunzip_free(decoder->gunzip);
	charset_free(decoder->charset);
	g_free(decoder);
}

bool text_decoder_take(TextDecoder *decoder, const char *bytes, size_t size, GError **error)
{
	return gunzip_take(decoder->gunzip, bytes, size, error);
}

bool text_decoder_end(TextDecoder *decoder, GError **error)
{
	return gunzip_end(decoder->gunzip, error) && charset_end(decoder->charset, error);
}

static bool collect_start(void *data, const char *text, size_t size, G_GNUC_UNUSED GError **error)
{
	GString *start = data;

	g_string_append_len(start, text, (gssize)MIN(size, START_TEXT_BYTES - start->len));
	return start->len < START_TEXT_BYTES;
}

GString *text_decode_start(const char *bytes, size_t size)
{
	GString *start = g_string_new(NULL);
	g_autoptr(TextDecoder) decoder = text_decoder_new((ByteSink){ collect_start, start });

	text_decoder_take(decoder, bytes, MIN(size, START_FILE_BYTES), NULL);
	return start;
}
