/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/report/channel-table.h"

#include <inttypes.h>
#include <math.h>

#include "output/inspect/report/wording.h"

enum { MOST_LOGIC_ROWS = 32, MOST_ANALOG_ROWS = 8, MOST_COLUMNS = 8, SHOWN_DIGITS = 4 };

static GPtrArray *rows_new(const char *headings)
{
	GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);

	g_ptr_array_add(rows, g_strsplit(headings, "\t", 0));
	return rows;
}

static void add_row(GPtrArray *rows, const char *const *cells)
{
	g_ptr_array_add(rows, g_strdupv((char **)cells));
}

static void write_rows(TextOut *out, const GPtrArray *rows)
{
	glong widths[MOST_COLUMNS] = { 0 };

	for (guint i = 0; i < rows->len; i++)
		for (char **row = g_ptr_array_index(rows, i), **cell = row; *cell; cell++)
			widths[cell - row] = MAX(widths[cell - row], g_utf8_strlen(*cell, -1));
	for (guint i = 0; rows->len > 1 && i < rows->len; i++)
		for (char **row = g_ptr_array_index(rows, i), **cell = row; *cell; cell++)
			if (cell[1])
				text_out_printf(
					out, "%s%*s", *cell,
					(int)(widths[cell - row] - g_utf8_strlen(*cell, -1) + 2),
					"");
			else
				text_out_printf(out, "%s\n", *cell);
}

static char *frequency_text(const Recording *recording, Rhythm rhythm)
{
	const char *kind = rhythm.kind == RHYTHM_BURSTS      ? " in bursts"
	                   : rhythm.kind == RHYTHM_IRREGULAR ? " on average"
	                                                     : "";

	if (rhythm.kind == RHYTHM_NONE)
		return g_strdup("-");
	if (!recording->samplerate)
		return g_strconcat("1 in ", duration_text(recording, rhythm.period).text, kind,
		                   NULL);
	return g_strconcat(si_rounded((double)recording->samplerate / rhythm.period,
	                              SHOWN_DIGITS + (rhythm.kind == RHYTHM_STEADY ? 1 : -1), "Hz")
	                           .text,
	                   kind, NULL);
}

static SiText shortest_text(const Recording *recording, uint64_t samples)
{
	return samples ? duration_text(recording, (double)samples) : (SiText){ "-" };
}

static void add_logic_row(GPtrArray *rows, const Survey *survey, size_t channel, size_t original)
{
	const Recording *recording = survey->recording;
	const PulseMeter *meter = survey->tracks[channel].meter;
	Rhythm rhythm = pulse_meter_rhythm(meter);
	g_autofree char *name = shown_name(output_channel(recording->logic, channel)->name);
	g_autofree char *original_name =
		shown_name(output_channel(recording->logic, original)->name);
	g_autofree char *twin =
		original != channel ? g_strconcat("same as ", original_name, NULL) : NULL;
	g_autofree char *edges = g_strdup_printf("%" PRIu64, meter->edges),
			*frequency = frequency_text(recording, rhythm);
	g_autofree char *duty =
		g_strconcat(decimal_text("%.1f", 100 * rhythm.duty).text, "%", NULL);
	const char *rest = !pulse_meter_rests(meter)          ? "-"
	                   : pulse_meter_resting_level(meter) ? "high"
	                                                      : "low";

	add_row(rows,
	        (const char *[]){ name, edges, rest, frequency, duty,
	                          shortest_text(recording, meter->shortest[1]).text,
	                          shortest_text(recording, meter->shortest[0]).text, twin, NULL });
}

typedef struct {
	size_t channel;
	int rank; /* on a bus; on none; a copy of another channel */
	uint64_t edges;
} Claim;

static int compare_ranks(const void *first, const void *second)
{
	const Claim *one = first, *other = second;

	return one->rank != other->rank ? one->rank - other->rank
	                                : (one->edges < other->edges) - (one->edges > other->edges);
}

static int compare_channels(const void *first, const void *second)
{
	const Claim *one = first, *other = second;

	return (one->channel > other->channel) - (one->channel < other->channel);
}

/* The channels that change, those that most deserve a row first. */
static GArray *claims_to_a_row(const Survey *survey, const Identification *identification)
{
	GArray *claims = g_array_new(FALSE, FALSE, sizeof(Claim));

	for (size_t i = 0; i < survey->recording->logic->len; i++) {
		if (!survey->tracks[i].meter)
			continue;

		Claim claim = { i,
			        identification->originals[i] != i
			                ? 2
			                : !findings_use(identification->findings, i),
			        survey->tracks[i].meter->edges };

		g_array_append_val(claims, claim);
	}
	g_array_sort(claims, compare_ranks);
	return claims;
}

static char *list_steady_channels(const Survey *survey, bool level)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();

	for (size_t i = 0; i < survey->recording->logic->len; i++)
		if (!survey->tracks[i].meter && survey->tracks[i].first_level == level)
			g_ptr_array_add(names, output_channel(survey->recording->logic, i)->name);
	return names->len ? list_names(names) : NULL;
}

static void write_steady_channels(TextOut *out, const Survey *survey)
{
	g_autofree char *low = list_steady_channels(survey, false),
			*high = list_steady_channels(survey, true);

	if (low)
		text_out_printf(out, "Always low: %s.%s", low, high ? " " : "\n");
	if (high)
		text_out_printf(out, "Always high: %s.\n", high);
}

void write_logic_table(TextOut *out, const Survey *survey, const Identification *identification)
{
	g_autoptr(GPtrArray) rows =
		rows_new("channel\tedges\trests\tfrequency\tduty\tshortest high\tshortest low");
	g_autoptr(GArray) claims = claims_to_a_row(survey, identification);
	guint changing = claims->len;

	g_array_sort(g_array_set_size(claims, MIN(changing, MOST_LOGIC_ROWS)), compare_channels);
	for (guint i = 0; i < claims->len; i++) {
		size_t channel = g_array_index(claims, Claim, i).channel;

		add_logic_row(rows, survey, channel, identification->originals[channel]);
	}
	write_rows(out, rows);
	if (changing > claims->len)
		text_out_printf(out, "... and %u more that change; json=true lists all.\n",
		                changing - claims->len);
	write_steady_channels(out, survey);
}

static SiText value_text(const AnalogMeter *meter, double value, const char *unit)
{
	if (!meter->count)
		return (SiText){ "-" };
	/* The mean of a symmetric signal is not quite 0, for rounding. */
	if (fabs(value) < 1e-9 * (meter->greatest - meter->least))
		value = 0;
	return unit && *unit ? si_rounded(value, SHOWN_DIGITS, unit) : decimal_text("%.6g", value);
}

void write_analog_table(TextOut *out, const Survey *survey)
{
	const GArray *channels = survey->recording->analog;
	g_autoptr(GPtrArray) rows = rows_new("analog\tleast\tmean\tgreatest");

	for (guint i = 0; i < MIN(channels->len, MOST_ANALOG_ROWS); i++) {
		const AnalogMeter *meter = &survey->analog[i];
		const char *unit = output_channel(channels, i)->unit;
		g_autofree char *name = shown_name(output_channel(channels, i)->name);

		add_row(rows,
		        (const char *[]){ name, value_text(meter, meter->least, unit).text,
		                          value_text(meter, analog_meter_mean(meter), unit).text,
		                          value_text(meter, meter->greatest, unit).text, NULL });
	}
	write_rows(out, rows);
	if (channels->len > MOST_ANALOG_ROWS)
		text_out_printf(out, "... and %u more; json=true lists all.\n",
		                channels->len - MOST_ANALOG_ROWS);
}
