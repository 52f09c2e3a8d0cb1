/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/stages/signal-filter.h"

#include "base/error.h"
#include "base/log.h"
#include "input/source/charset.h"

typedef struct {
	const char *text;
	GPatternSpec *whole;
	GPatternSpec *vector; /* the part before a range of bits, if there is one */
	int64_t low, high;
	bool has_matched;
} Pattern;

static char *read_bit_range(Pattern *pattern, const char *glob)
{
	const char *open = strrchr(glob, '[');
	char *end;

	if (!open)
		return NULL;

	int64_t from = g_ascii_strtoll(open + 1, &end, 10), to = from;

	if (end == open + 1)
		return NULL;
	if (*end == '-' || *end == ':')
		to = g_ascii_strtoll(end + 1, &end, 10);
	pattern->low = MIN(from, to);
	pattern->high = MAX(from, to);
	return g_str_equal(end, "]") ? g_strndup(glob, (size_t)(open - glob)) : NULL;
}

static void pattern_clear(Pattern *pattern)
{
	g_clear_pointer(&pattern->whole, g_pattern_spec_free);
	g_clear_pointer(&pattern->vector, g_pattern_spec_free);
}

static void pattern_compile(Pattern *pattern, const char *prefix)
{
	g_autofree char *glob = g_strconcat(prefix, pattern->text, NULL);
	g_autofree char *vector = read_bit_range(pattern, glob);

	pattern_clear(pattern);
	pattern->whole = g_pattern_spec_new(glob);
	pattern->vector = vector ? g_pattern_spec_new(vector) : NULL;
}

/* The bits of a signal that a pattern asks for; its width is 0 if there are none. */
static Pick pattern_match(const Pattern *pattern, const Signal *signal, const char *path)
{
	BitNumbering numbering = signal->numbering;

	if (g_pattern_spec_match_string(pattern->whole, path))
		return (Pick){ .width = signal->width };
	if (!pattern->vector || !numbering.step ||
	    !g_pattern_spec_match_string(pattern->vector, path))
		return (Pick){ 0 };

	int64_t last_index = bit_index(numbering, signal->width - 1);
	int64_t low = MAX(pattern->low, MIN(numbering.first_index, last_index));
	int64_t high = MIN(pattern->high, MAX(numbering.first_index, last_index));

	if (low > high)
		return (Pick){ 0 };
	return (Pick){ 0,
		       (uint32_t)(numbering.step > 0 ? low - numbering.first_index
		                                     : numbering.first_index - high),
		       (uint32_t)(high - low + 1) };
}

static int compare_first_bit(const void *left, const void *right)
{
	return (int)((const Pick *)left)->first_bit - (int)((const Pick *)right)->first_bit;
}

static void append_merged(GArray *picks, GArray *parts)
{
	Pick *last = NULL;

	g_array_sort(parts, compare_first_bit);
	for (guint i = 0; i < parts->len; i++) {
		const Pick *part = &g_array_index(parts, Pick, i);

		if (last && part->first_bit <= last->first_bit + last->width) {
			last->width =
				MAX(last->width, part->first_bit + part->width - last->first_bit);
		} else {
			g_array_append_vals(picks, part, 1);
			last = &g_array_index(picks, Pick, picks->len - 1);
		}
	}
}

static void match_all(const SignalList *list, GArray *patterns, GArray *picks)
{
	g_autoptr(GString) path = g_string_new(NULL);
	g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Pick));

	g_array_set_size(picks, 0);
	for (size_t i = 0; i < list->count; i++) {
		if (!list->signals[i].width)
			continue;
		list->append_path(list->data, i, g_string_truncate(path, 0));
		g_array_set_size(parts, 0);

		g_autofree char *valid_path = text_to_utf8(path->str, path->len);

		for (guint n = 0; n < patterns->len; n++) {
			Pattern *pattern = &g_array_index(patterns, Pattern, n);
			Pick part = pattern_match(pattern, &list->signals[i], valid_path);

			part.signal = i;
			pattern->has_matched |= part.width > 0;
			if (part.width)
				g_array_append_val(parts, part);
		}
		append_merged(picks, parts);
	}
}

bool signal_filter_pick(const SignalList *list, const char *option, GArray *picks, GError **error)
{
	g_auto(GStrv) texts = g_strsplit(option, ",", 0);
	g_autoptr(GArray) patterns = g_array_new(FALSE, FALSE, sizeof(Pattern));
	bool has_misses = false;

	g_array_set_clear_func(patterns, (GDestroyNotify)pattern_clear);
	for (char **text = texts; *text; text++) {
		Pattern pattern = { .text = g_strstrip(*text) };

		pattern_compile(&pattern, "");
		g_array_append_val(patterns, pattern);
	}
	match_all(list, patterns, picks);

	/* A pattern that matches no full path may be the end of one. */
	for (guint n = 0; n < patterns->len; n++) {
		if (!g_array_index(patterns, Pattern, n).has_matched) {
			pattern_compile(&g_array_index(patterns, Pattern, n), "*.");
			has_misses = true;
		}
	}
	if (has_misses)
		match_all(list, patterns, picks);
	if (!picks->len)
		return fail(error, ERROR_ARGUMENT,
		            "signals=%s matches no signal; --show lists them",
		            excerpt_of(option).text);
	for (guint n = 0; texts[n]; n++)
		if (!g_array_index(patterns, Pattern, n).has_matched && *texts[n])
			log_notice("signals=%s matches no signal", excerpt_of(texts[n]).text);
	return true;
}
