/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "zip-case.h"

void assert_imports_as(ZipWriter *zip, const InputFormat *format, const char *options,
                       const char *result, const char *notice, const char *error)
{
	g_autoptr(Capture) capture = zip_writer_import(zip, format, options, SIZE_MAX);

	if (error)
		assert_contains(capture->error ? capture->error->message : "no error", error);
	else
		g_assert_no_error(capture->error);
	assert_describes_as(capture, result);
	if (notice)
		assert_contains(capture->said->str, notice);
	else
		g_assert_cmpstr(capture->said->str, ==, "");
}

/* Names end with the channel's place in the whole file, as they may be lost with the damage. */
static size_t true_channel(const Capture *capture, size_t channel)
{
	const char *name = capture->plan->logic_names->pdata[channel];

	return (size_t)g_ascii_digit_value(name[strlen(name) - 1]);
}

static void assert_is_true_part(const Capture *part, const Capture *whole)
{
	size_t samples = capture_samples(part);

	g_assert_cmpuint(samples, <=, capture_samples(whole));
	if (samples)
		g_assert_cmpuint(part->rate, ==, whole->rate);
	for (size_t i = 0; part->plan && part->unitsize && i < part->plan->logic_names->len; i++)
		for (size_t sample = 0; sample < samples; sample++)
			g_assert_cmpint(capture_level(part, sample, i), ==,
			                capture_level(whole, sample, true_channel(part, i)));
	for (guint i = 0; i < part->analog->len; i++) {
		const GArray *values = part->analog->pdata[i];

		g_assert_cmpuint(values->len, <=, ((GArray *)whole->analog->pdata[i])->len);
		for (size_t sample = 0; sample < values->len; sample++)
			g_assert_cmpfloat(capture_value(part, sample, i), ==,
			                  capture_value(whole, sample, i));
	}
}

static void assert_survives_cuts(ZipWriter *zip, const InputFormat *format, const Capture *whole,
                                 size_t members_end)
{
	size_t samples = 0, channels = 0;

	for (size_t size = 0; size < zip->bytes->len; size++) {
		g_autoptr(Capture) cut = zip_writer_import(zip, format, NULL, size);
		size_t cut_channels = cut->plan ? cut->plan->logic_names->len : 0;

		g_assert_nonnull(cut->error);
		assert_contains(cut->error->message, "cut short");
		assert_is_true_part(cut, whole);
		if (cut_channels == channels && !whole->analog->len)
			g_assert_cmpuint(capture_samples(cut), >=, samples);
		samples = capture_samples(cut);
		channels = cut_channels;
		if (size >= members_end) {
			g_clear_error(&cut->error);
			g_assert_true(capture_equal(cut, whole));
		}
	}
}

void assert_survives_damage(ZipWriter *zip, const InputFormat *format)
{
	size_t members_end = zip->bytes->len;
	g_autoptr(Capture) whole = zip_writer_import(zip, format, NULL, SIZE_MAX);

	g_assert_no_error(whole->error);
	g_assert_cmpuint(capture_samples(whole), >, 0);
	assert_survives_cuts(zip, format, whole, members_end);
	for (size_t at = 0; at < zip->bytes->len; at++) {
		zip->bytes->str[at] ^= 0x10;

		g_autoptr(Capture) changed = zip_writer_import(zip, format, NULL, SIZE_MAX);

		zip->bytes->str[at] ^= 0x10;
		assert_is_true_part(changed, whole);
		if (at < members_end && !changed->error)
			g_assert_true(capture_equal(changed, whole));
	}
}

GByteArray *random_levels(size_t count)
{
	static const int longest_runs[] = { 2, 70, 3000, 200000, 1000000 };
	GByteArray *levels = g_byte_array_set_size(g_byte_array_new(), (guint)count);
	int kinds = g_random_int_range(1, G_N_ELEMENTS(longest_runs) + 1);
	bool level = g_random_boolean();

	for (size_t at = 0; at < count;) {
		int longest =
			longest_runs[G_N_ELEMENTS(longest_runs) - 1 - g_random_int_range(0, kinds)];

		for (int runs = longest < 100 ? 300 : 2; runs && at < count;
		     runs--, level = !level) {
			size_t length = (size_t)g_random_int_range(1, longest + 1);

			length = MIN(length, count - at);
			memset(levels->data + at, level, length);
			at += length;
		}
	}
	return levels;
}
