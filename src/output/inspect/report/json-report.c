/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/report/report.h"

#include <math.h>

#include "output/inspect/report/json-writer.h"
#include "output/inspect/report/wording.h"

/* Not finite for 0 samples, or without a rate. */
static double seconds(const Survey *survey, double samples)
{
	return samples > 0 && survey->recording->samplerate
	               ? samples / (double)survey->recording->samplerate
	               : NAN;
}

static void write_logic_channel(JsonWriter *json, const Report *report, size_t channel)
{
	static const char *const rhythms[] = { [RHYTHM_STEADY] = "steady",
		                               [RHYTHM_BURSTS] = "bursts",
		                               [RHYTHM_IRREGULAR] = "irregular" };
	const Survey *survey = report->survey;
	const Track *track = &survey->tracks[channel];
	PulseMeter unchanging = { 0 };
	const PulseMeter *meter = track->meter ? track->meter : &unchanging;
	size_t original = report->identification->originals[channel];

	pulse_meter_begin_frame(&unchanging, 0, track->first_level);
	pulse_meter_end_frame(&unchanging, survey->length);

	Rhythm rhythm = pulse_meter_rhythm(meter);

	json_open(json, NULL, '{');
	json_text(json, "name", output_channel(survey->recording->logic, channel)->name);
	json_count(json, "edges", meter->edges);
	json_number(json, "resting_level",
	            pulse_meter_rests(meter) ? (double)pulse_meter_resting_level(meter) : NAN);
	json_number(json, "frequency", 1 / seconds(survey, rhythm.period));
	json_text(json, "rhythm", rhythms[rhythm.kind]);
	json_number(json, "duty", rhythm.duty);
	json_number(json, "shortest_high", seconds(survey, (double)meter->shortest[1]));
	json_number(json, "shortest_low", seconds(survey, (double)meter->shortest[0]));
	json_text(json, "same_as",
	          original != channel ? output_channel(survey->recording->logic, original)->name
	                              : NULL);
	json_close(json, '}');
}

static void write_analog_channel(JsonWriter *json, const OutputChannel *channel,
                                 const AnalogMeter *meter)
{
	json_open(json, NULL, '{');
	json_text(json, "name", channel->name);
	json_text(json, "unit", channel->unit);
	json_number(json, "least", meter->count ? meter->least : NAN);
	json_number(json, "mean", meter->count ? analog_meter_mean(meter) : NAN);
	json_number(json, "greatest", meter->count ? meter->greatest : NAN);
	json_close(json, '}');
}

static void write_pins(JsonWriter *json, const Finding *finding)
{
	json_open(json, "channels", '{');
	for (size_t i = 0; i < MOST_PINS; i++)
		if (finding->pins[i].id)
			json_text(json, finding->pins[i].id, finding->pins[i].name);
	json_close(json, '}');
	json_open(json, "glimpse", '{');
	for (size_t i = 0; i < MOST_PINS; i++)
		if (finding->pins[i].glimpse)
			json_text(json, finding->pins[i].id, finding->pins[i].glimpse);
	json_close(json, '}');
}

static void write_option(JsonWriter *json, const DecoderOption *option)
{
	if (g_variant_is_of_type(option->value, G_VARIANT_TYPE_STRING))
		json_text(json, option->id, g_variant_get_string(option->value, NULL));
	else if (g_variant_is_of_type(option->value, G_VARIANT_TYPE_DOUBLE))
		json_number(json, option->id, g_variant_get_double(option->value));
	else
		json_count(json, option->id, (uint64_t)g_variant_get_int64(option->value));
}

static void write_decoder(JsonWriter *json, const Survey *survey, const Finding *finding)
{
	g_autofree char *argument = decoder_argument(finding), *evidence = evidence_text(finding);

	json_open(json, NULL, '{');
	json_text(json, "argument", argument);
	json_text(json, "protocol", finding->decoder);
	write_pins(json, finding);
	json_open(json, "options", '{');
	for (size_t i = 0; i < finding->option_count; i++)
		write_option(json, &finding->options[i]);
	json_close(json, '}');
	json_text(json, "settings", finding->settings->str);
	json_number(json, "measured_rate", 1 / seconds(survey, finding->bit_time));
	json_text(json, "evidence", evidence);
	json_count(json, "count", finding->count);
	json_count(json, "errors", finding->errors);
	json_flag(json, "excerpt", finding->is_excerpt);
	json_open(json, "guesses", '[');
	for (guint i = 0; i < finding->guesses->len; i++)
		json_text(json, NULL, g_ptr_array_index(finding->guesses, i));
	json_close(json, ']');
	json_close(json, '}');
}

static void write_warning(JsonWriter *json, const Advice *advice)
{
	json_open(json, NULL, '{');
	json_text(json, "kind", advice->kind);
	json_text(json, "text", advice->text);
	json_text(json, "transform", advice->transform);
	json_close(json, '}');
}

void write_json_report(TextOut *out, const Report *report)
{
	const Survey *survey = report->survey;
	const Recording *recording = survey->recording;
	const GPtrArray *findings = report->identification->findings;
	JsonWriter json = { .out = out };

	json_open(&json, NULL, '{');
	if (recording->samplerate)
		json_count(&json, "samplerate", recording->samplerate);
	else
		json_text(&json, "samplerate", NULL);
	json_count(&json, "samples", survey_sample_count(survey));
	json_number(&json, "duration", seconds(survey, (double)survey_sample_count(survey)));
	json_open(&json, "channels", '[');
	for (guint i = 0; survey->length && i < recording->logic->len; i++)
		write_logic_channel(&json, report, i);
	json_close(&json, ']');
	json_open(&json, "analog", '[');
	for (guint i = 0; i < recording->analog->len; i++)
		write_analog_channel(&json, output_channel(recording->analog, i),
		                     &survey->analog[i]);
	json_close(&json, ']');
	json_open(&json, "decoders", '[');
	for (guint i = 0; i < findings->len; i++)
		write_decoder(&json, survey, g_ptr_array_index(findings, i));
	json_close(&json, ']');
	json_open(&json, "warnings", '[');
	for (guint i = 0; i < report->advice->len; i++)
		write_warning(&json, &g_array_index(report->advice, Advice, i));
	json_close(&json, ']');
	json_close(&json, '}');
}
