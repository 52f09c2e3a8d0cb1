/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "protocols/needle.h"

#include <string.h>

#include "base/error.h"

static bool add_byte(Needle *needle, unsigned byte, unsigned mask, GError **error)
{
	if (needle->size == MAX_NEEDLE_BYTES)
		return fail(error, ERROR_ARGUMENT, "is longer than %d bytes", MAX_NEEDLE_BYTES);
	needle->bytes[needle->size] = (uint8_t)byte;
	needle->masks[needle->size++] = (uint8_t)mask;
	return true;
}

/* With an odd number of digits, the first byte has just one. */
static bool add_word(Needle *needle, const char *digits, size_t count, GError **error)
{
	unsigned byte = 0, mask = 0;

	for (; count; digits++) {
		byte = byte << 4 | (*digits == '?' ? 0 : (unsigned)g_ascii_xdigit_value(*digits));
		mask = mask << 4 | (*digits == '?' ? 0 : 15);
		if (--count % 2 == 0 && !add_byte(needle, byte, mask, error))
			return false;
	}
	return true;
}

static bool add_group(Needle *needle, const char *digits, size_t word_bits, GError **error)
{
	/* Words of whole bytes may be matched at any byte. */
	size_t width = word_bits % 8 ? word_digits(word_bits) : 2, count = strlen(digits);

	if (strspn(digits, "0123456789abcdefABCDEF?") != count)
		return fail(error, ERROR_ARGUMENT, "is not hex, with ?? for any byte");
	if (word_bits && count % width)
		return fail(error, ERROR_ARGUMENT, "needs %zu hex digits for each %s", width,
		            width > 2 ? "word" : "byte");
	for (size_t at = 0; word_bits && at < count; at += width)
		if (!add_word(needle, digits + at, width, error))
			return false;
	return true;
}

/* After 0x it is a number, which may lack its leading zeros: 0x5 is 05. */
static char *digits_of(const char *group, size_t word_bits)
{
	if (g_ascii_strncasecmp(group, "0x", 2))
		return g_strdup(group);

	size_t count = strlen(group + 2), width = word_digits(word_bits);
	bool is_short = count && count < width && (count % 2 || word_bits % 8);
	g_autofree char *zeros = g_strnfill(is_short ? width - count : 0, '0');

	return g_strconcat(zeros, group + 2, NULL);
}

bool needle_read_hex(Needle *needle, const char *hex, size_t word_bits, GError **error)
{
	g_auto(GStrv) groups = g_strsplit_set(hex, " ,", 0);
	bool has_digits = false;

	for (char **group = groups; *group; group++) {
		g_autofree char *digits = digits_of(*group, word_bits);

		if (!add_group(needle, digits, word_bits, error))
			return false;
		has_digits |= *digits != '\0';
	}
	return has_digits || fail(error, ERROR_ARGUMENT, "has no hex digits");
}

/* `*text` is just after a backslash, and is moved past the escape. -1 if there is none. */
static int read_escape(const char **text)
{
	static const char letters[] = "nrte0\\\"' ", codes[] = "\n\r\t\033\0\\\"' ";
	const char *at = *text, *letter = *at ? strchr(letters, *at) : NULL;

	if (letter) {
		++*text;
		return codes[letter - letters];
	}
	if (*at != 'x' || !g_ascii_isxdigit(at[1]) || !g_ascii_isxdigit(at[2]))
		return -1;
	*text += 3;
	return 16 * g_ascii_xdigit_value(at[1]) + g_ascii_xdigit_value(at[2]);
}

bool needle_read_text(Needle *needle, const char *text, GError **error)
{
	needle->is_text = true;
	while (*text) {
		int byte = (uint8_t)*text++;

		if (byte == '\\' && (byte = read_escape(&text)) < 0)
			return fail(error, ERROR_ARGUMENT,
			            "has a backslash that begins none of \\n, \\r, \\t, \\e, \\0, "
			            "\\\\, \\\" and \\xNN");
		if (!add_byte(needle, (unsigned)byte, UINT8_MAX, error))
			return false;
	}
	return true;
}

bool needle_fits_words(const Needle *needle, size_t word_bits)
{
	for (size_t at = 0; word_bits % 8 && at < needle->size; at += word_bytes(word_bits))
		if (needle->bytes[at] >> word_bits % 8)
			return false;
	return true;
}
