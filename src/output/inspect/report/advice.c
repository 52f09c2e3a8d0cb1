/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/report/advice.h"

#include <math.h>

#include "base/si.h"
#include "output/inspect/report/glitches.h"
#include "output/inspect/report/wording.h"

/* A rate to ask for leaves this much room above the least. */
#define RATE_MARGIN 2

static void advice_clear(void *data)
{
	Advice *advice = data;

	g_free(advice->text);
	g_free(advice->transform);
}

static void add(GArray *list, Advice advice)
{
	g_array_append_val(list, advice);
}

static char *deglitch_argument(const Recording *recording, const GlitchGroup *group)
{
	/* Rounded down, since the filter rounds up to whole samples. */
	double seconds = (double)group->width / (double)recording->samplerate;
	double step = pow(10, floor(log10(seconds / (double)group->width)) - 1);
	SiText width = si(floor(seconds / step + 1e-6) * step, "s");
	GString *argument = g_string_new("deglitch:width=");

	g_string_append(argument, width.text);
	g_string_replace(argument, " ", "", 0);
	for (guint i = 0; i < group->names->len; i++)
		g_string_append_printf(argument, "%s%s", i ? "," : ":channels=",
		                       (const char *)g_ptr_array_index(group->names, i));
	return g_string_free(argument, FALSE);
}

static void advise_on_glitches(GArray *list, const Survey *survey, const GPtrArray *findings)
{
	g_autoptr(GArray) groups = find_glitches(survey, findings);

	for (guint i = 0; i < groups->len; i++) {
		const GlitchGroup *group = &g_array_index(groups, GlitchGroup, i);
		g_autofree char *names = list_names(group->names);
		g_autofree char *pulses = counted(group->count, "pulse");

		add(list,
		    (Advice){ "glitches",
		              g_strdup_printf(
				      "Glitches on %s: %s shorter than %s.", names, pulses,
				      duration_text(survey->recording, (double)group->width).text),
		              deglitch_argument(survey->recording, group) });
	}
}

static void advise_on_rate(GArray *list, const Finding *finding, uint64_t samplerate)
{
	double factor = RATE_MARGIN * finding->least_bit_time / finding->bit_time;

	if (finding->bit_time >= finding->least_bit_time)
		return;

	g_autofree char *name = shown_name(finding_first_pin(finding)->name);
	g_autofree char *rate =
		samplerate ? g_strdup_printf("at %s or more",
	                                     si_rounded(factor * (double)samplerate, 2, "Hz").text)
			   : g_strdup("faster");

	add(list, (Advice){ .kind = "samplerate",
	                    .text = g_strdup_printf("%s on %s has only %s samples a bit, so some "
	                                            "may be misread. Sample %s.",
	                                            finding->title, name,
	                                            decimal_text("%.2g", finding->bit_time).text,
	                                            rate) });
}

static void advise_on_start(GArray *list, const Finding *finding, const Recording *recording)
{
	if (!finding->late_start)
		return;

	g_autofree char *name = shown_name(finding_first_pin(finding)->name);
	g_autofree char *remedy =
		recording->samplerate
			? g_strdup_printf(
				  " Open the file with the option skip=%ss.",
				  decimal_text("%.12g", (double)finding->late_start /
	                                                        (double)recording->samplerate)
					  .text)
			: g_strdup("");

	add(list, (Advice){ .kind = "start",
	                    .text = g_strdup_printf("%s on %s begins within a word, so the "
	                                            "decoder's words will be shifted.%s",
	                                            finding->title, name, remedy) });
}

static void advise_on_names(GArray *list, const Finding *finding)
{
	for (size_t i = 0; i < MOST_PINS; i++) {
		const char *own = finding->pins[i].name;

		if (!finding->pins[i].id || !strpbrk(own, ":,"))
			continue;

		g_autofree char *name = shown_name(own);

		add(list, (Advice){ .kind = "name",
		                    .text = g_strdup_printf(
					    "After -P, sigrok-cli takes only names without colons "
					    "and commas, so %s needs another one.",
					    name) });
	}
}

static void advise_on_analog(GArray *list, const Survey *survey)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();

	for (guint i = 0; i < survey->recording->analog->len; i++)
		if (analog_meter_has_two_levels(&survey->analog[i]))
			g_ptr_array_add(names, output_channel(survey->recording->analog, i)->name);
	if (!names->len)
		return;

	g_autofree char *listed = list_names(names);

	add(list, (Advice){ .kind = "threshold",
	                    .text = g_strdup_printf(
				    "Analog, but with two levels: %s. Decoders read only logic "
				    "channels, so open the file with the option threshold=auto, as "
				    "in -I csv:threshold=auto or -I srzip:threshold=auto.",
				    listed) });
}

static void advise_on_search(GArray *list, const Survey *survey, size_t unsearched)
{
	if (unsearched)
		add(list,
		    (Advice){ .kind = "channels",
		              .text = g_strdup_printf(
				      "Too many channels change: %zu were not searched for buses. "
				      "Choose some with -C, or with the input option signals.",
				      unsearched) });
	if (!survey->recording->samplerate && survey->length)
		add(list,
		    (Advice){ .kind = "samplerate",
		              .text = g_strdup("The capture has no sample rate, without which UART "
		                               "and CAN can be neither found nor decoded.") });
}

GArray *advise(const Survey *survey, const Identification *identification)
{
	GArray *list = g_array_new(FALSE, FALSE, sizeof(Advice));
	const GPtrArray *findings = identification->findings;

	g_array_set_clear_func(list, advice_clear);
	if (survey->recording->samplerate)
		advise_on_glitches(list, survey, findings);
	for (guint i = 0; i < findings->len; i++) {
		advise_on_rate(list, g_ptr_array_index(findings, i), survey->recording->samplerate);
		advise_on_start(list, g_ptr_array_index(findings, i), survey->recording);
		advise_on_names(list, g_ptr_array_index(findings, i));
	}
	advise_on_analog(list, survey);
	advise_on_search(list, survey, identification->unsearched);
	return list;
}
