/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/report/report.h"

#include <inttypes.h>

#include "output/inspect/report/channel-table.h"
#include "output/inspect/report/wording.h"

enum { MOST_SHOWN_BUSES = 10, MOST_SHOWN_ADVICE = 8 };

static void write_heading(TextOut *out, const Survey *survey)
{
	const Recording *recording = survey->recording;
	uint64_t count = survey_sample_count(survey);
	g_autofree char *samples = counted(count, "sample");

	text_out_printf(out, "%s", samples);
	if (recording->samplerate)
		text_out_printf(out, " at %s: %s", si((double)recording->samplerate, "Hz").text,
		                duration_text(recording, (double)count).text);
	if (survey->frame_count > 1)
		text_out_printf(out, " in %" PRIu64 " frames", survey->frame_count);
	text_out_printf(out, "\n");
}

static void write_switch(TextOut *out, const char *flag, const char *argument)
{
	g_autofree char *word = shell_word(argument);

	text_out_printf(out, "    %s %s\n", flag, word);
}

static void write_bus(TextOut *out, const Finding *finding)
{
	g_autofree char *evidence = evidence_text(finding), *argument = decoder_argument(finding);

	text_out_printf(out, "\n%s, %s: %s\n", finding->title, finding->settings->str, evidence);
	for (size_t i = 0; i < MOST_PINS; i++)
		if (finding->pins[i].glimpse)
			text_out_printf(out, "    %s: %s\n", finding->pins[i].id,
			                finding->pins[i].glimpse);
	for (guint i = 0; i < finding->guesses->len; i++)
		text_out_printf(out, "%s%s%s", i ? "; " : "    a guess: ",
		                (const char *)g_ptr_array_index(finding->guesses, i),
		                i + 1 == finding->guesses->len ? "\n" : "");
	write_switch(out, "-P", argument);
}

static void write_buses(TextOut *out, const GPtrArray *findings)
{
	if (!findings->len)
		text_out_printf(out, "\nFound no UART, SPI, I2C or CAN.\n");
	for (guint i = 0; i < MIN(findings->len, MOST_SHOWN_BUSES); i++)
		write_bus(out, g_ptr_array_index(findings, i));
	if (findings->len > MOST_SHOWN_BUSES)
		text_out_printf(out, "\n... and %u more; json=true lists all.\n",
		                findings->len - MOST_SHOWN_BUSES);
}

static void write_advice(TextOut *out, const GArray *list)
{
	for (guint i = 0; i < MIN(list->len, MOST_SHOWN_ADVICE); i++) {
		const Advice *advice = &g_array_index(list, Advice, i);

		text_out_printf(out, "%s%s\n", i ? "" : "\n", advice->text);
		if (advice->transform)
			write_switch(out, "-T", advice->transform);
	}
	if (list->len > MOST_SHOWN_ADVICE)
		text_out_printf(out, "... and %u more; json=true lists all.\n",
		                list->len - MOST_SHOWN_ADVICE);
}

void write_text_report(TextOut *out, const Report *report)
{
	const Survey *survey = report->survey;

	write_heading(out, survey);
	if (survey->length) {
		text_out_printf(out, "\n");
		write_logic_table(out, survey, report->identification);
	}
	if (survey->recording->analog->len) {
		text_out_printf(out, "\n");
		write_analog_table(out, survey);
	}
	if (survey->length)
		write_buses(out, report->identification->findings);
	write_advice(out, report->advice);
}
