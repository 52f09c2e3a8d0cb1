/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/source/charset.h"

#include <errno.h>

#include "base/error.h"

enum { MARK_BYTES = 3, SLICE_BYTES = 64 << 10 };

struct Charset {
	ByteSink next;
	bool is_known, is_utf16;
	GIConv converter;
	GString *pending; /* the first bytes, or half a character */
	char *output;
};

Charset *charset_new(ByteSink next)
{
	Charset *charset = g_new0(Charset, 1);

	charset->next = next;
	charset->pending = g_string_new(NULL);
	return charset;
}

void charset_free(Charset *charset)
{
	if (!charset)
		return;
	if (charset->is_utf16)
		g_iconv_close(charset->converter);
	g_string_free(charset->pending, TRUE);
	g_free(charset->output);
	g_free(charset);
}

static bool convert_pending(Charset *charset, GError **error)
{
	char *in = charset->pending->str;
	size_t in_left = charset->pending->len;

	for (int cause = E2BIG; cause == E2BIG;) {
		char *out = charset->output;
		size_t out_left = SLICE_BYTES;

		cause = g_iconv(charset->converter, &in, &in_left, &out, &out_left) == (size_t)-1
		                ? errno
		                : 0;
		if (!charset->next.take(charset->next.data, charset->output, SLICE_BYTES - out_left,
		                        error))
			return false;
		if (cause && cause != E2BIG && cause != EINVAL)
			return fail(error, ERROR_DATA, "the UTF-16 text is damaged");
	}
	g_string_erase(charset->pending, 0, in - charset->pending->str);
	return true;
}

static bool recognise(Charset *charset, GError **error)
{
	GString *start = charset->pending;
	bool little_endian = g_str_has_prefix(start->str, "\xff\xfe");

	charset->is_known = true;
	if (little_endian || g_str_has_prefix(start->str, "\xfe\xff")) {
		charset->is_utf16 = true;
		charset->converter = g_iconv_open("UTF-8", little_endian ? "UTF-16LE" : "UTF-16BE");
		charset->output = g_malloc(SLICE_BYTES);
		g_string_erase(start, 0, 2);
		return convert_pending(charset, error);
	}
	if (g_str_has_prefix(start->str, "\xef\xbb\xbf"))
		return true;
	return charset->next.take(charset->next.data, start->str, start->len, error);
}

bool charset_take(Charset *charset, const char *bytes, size_t size, GError **error)
{
	size_t at = 0;

	if (!charset->is_known) {
		at = MIN(size, MARK_BYTES - charset->pending->len);
		g_string_append_len(charset->pending, bytes, (gssize)at);
		if (charset->pending->len < MARK_BYTES)
			return true;
		if (!recognise(charset, error))
			return false;
	}
	if (!charset->is_utf16)
		return charset->next.take(charset->next.data, bytes + at, size - at, error);
	for (; at < size; at += SLICE_BYTES) {
		g_string_append_len(charset->pending, bytes + at,
		                    (gssize)MIN(SLICE_BYTES, size - at));
		if (!convert_pending(charset, error))
			return false;
	}
	return true;
}

bool charset_end(Charset *charset, GError **error)
{
	if (!charset->is_known && !recognise(charset, error))
		return false;
	if (charset->is_utf16 && charset->pending->len)
		return fail(error, ERROR_DATA, "the UTF-16 text ends in the middle of a character");
	return true;
}

char *text_to_utf8(const char *text, size_t size)
{
	if (g_utf8_validate_len(text, size, NULL))
		return g_strndup(text, size);

	/* This fails on the five bytes that Windows-1252 leaves undefined. */
	char *converted = g_convert(text, (gssize)size, "UTF-8", "WINDOWS-1252", NULL, NULL, NULL);

	return converted ? converted : g_utf8_make_valid(text, (gssize)size);
}
