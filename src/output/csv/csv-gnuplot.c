/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/csv/csv-gnuplot.h"

#include <math.h>

#include "output/number-text.h"

#define LANE_FILL 0.8F

/* In single quotes gnuplot runs no command and expands nothing. */
static void write_quoted(TextOut *out, const char *text)
{
	g_autoptr(GString) quoted = g_string_new(text);

	g_string_replace(quoted, "'", "''", 0);
	text_out_printf(out, "'%s'", g_strdelimit(quoted->str, "\r\n", ' '));
}

static void write_number(TextOut *out, const char *before, float value)
{
	char text[NUMBER_TEXT_BYTES];

	*put_float(text, value) = '\0';
	text_out_printf(out, "%s(%s)", before, text);
}

static void write_plot(TextOut *out, const CsvStyle *style, size_t column, size_t lane,
                       ValueRange range)
{
	float span = range.greatest - range.least;

	text_out_printf(out, " using %d:(column(%zu)", style->has_time,
	                column + 1 + style->has_time);
	if (style->scales_plot) {
		float factor = isnormal(span) && span > 0 ? LANE_FILL / span : 1;

		write_number(out, " * ", factor);
		write_number(out, " + ",
		             (float)lane - (isfinite(range.least) ? range.least * factor : 0));
	}
	text_out_printf(out, ")");
}

bool csv_gnuplot_write(const Recording *recording, const CsvStyle *style, const ValueRange *ranges,
                       unsigned head_lines, GError **error)
{
	size_t logic = recording->logic->len, count = recording_channel_count(recording);
	TextOut *out = text_out_new(style->gnuplot_path, -1);

	text_out_printf(out, "set datafile separator ");
	write_quoted(out, style->separator);
	text_out_printf(out, "\nset key noenhanced\nplot");
	for (size_t i = 0; i < count; i++) {
		text_out_printf(out, "%s \\\n  ARG1 skip %u", i ? "," : "", head_lines);
		write_plot(out, style, i, count - 1 - i,
		           i < logic ? (ValueRange){ 0, 1 } : ranges[i - logic]);
		text_out_printf(out, " with %s title ", i < logic ? "steps" : "lines");
		write_quoted(out, recording_channel(recording, i)->name);
	}
	text_out_printf(out, "\n");

	bool is_written = text_out_close(out, error);

	text_out_free(out);
	return is_written;
}
