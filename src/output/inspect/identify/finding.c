/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/finding.h"

#include "base/si.h"

Finding *finding_new(const char *decoder, const char *title, const char *unit)
{
	Finding finding = { .decoder = decoder,
		            .title = title,
		            .unit = unit,
		            .settings = g_string_new(NULL),
		            .guesses = g_ptr_array_new_with_free_func(g_free) };

	return g_memdup2(&finding, sizeof(finding));
}

void finding_free(Finding *finding)
{
	if (!finding)
		return;
	for (size_t i = 0; i < MOST_PINS; i++)
		g_free(finding->pins[i].glimpse);
	for (size_t i = 0; i < finding->option_count; i++)
		g_variant_unref(finding->options[i].value);
	g_string_free(finding->settings, TRUE);
	g_ptr_array_unref(finding->guesses);
	g_free(finding);
}

Pin *finding_connect(Finding *finding, size_t pin, const char *id, const Line *line)
{
	finding->pins[pin] = (Pin){ .id = id,
		                    .channel = line->channel,
		                    .name = line->name,
		                    .deglitched = line->deglitched };
	finding->is_excerpt |= line_is_excerpt(line);
	return &finding->pins[pin];
}

void finding_set_option(Finding *finding, const char *id, GVariant *value)
{
	g_assert(finding->option_count < MOST_OPTIONS);
	finding->options[finding->option_count++] =
		(DecoderOption){ id, g_variant_ref_sink(value) };
}

void finding_add_guess(Finding *finding, const char *sentence)
{
	g_ptr_array_add(finding->guesses, g_strdup(sentence));
}

const Pin *finding_first_pin(const Finding *finding)
{
	const Pin *pin = finding->pins;

	while (!pin->id)
		pin++;
	return pin;
}

const Pin *finding_pin_on(const Finding *finding, size_t channel)
{
	for (size_t i = 0; i < MOST_PINS; i++)
		if (finding->pins[i].id && finding->pins[i].channel == channel)
			return &finding->pins[i];
	return NULL;
}

size_t finding_pin_count(const Finding *finding)
{
	size_t count = 0;

	for (size_t i = 0; i < MOST_PINS; i++)
		count += finding->pins[i].id != NULL;
	return count;
}

bool findings_use(const GPtrArray *findings, size_t channel)
{
	for (guint i = 0; i < findings->len; i++)
		if (finding_pin_on(g_ptr_array_index(findings, i), channel))
			return true;
	return false;
}

static void append_speed(GString *text, double period, uint64_t samplerate)
{
	if (samplerate)
		g_string_append(text, si_rounded((double)samplerate / period, 3, "Hz").text);
	else
		g_string_append_printf(text, "%.0f samples a bit", period);
}

void append_clock_rate(GString *text, const Beat *beat, uint64_t samplerate)
{
	append_speed(text, beat->slowest, samplerate);
	if (beat->fastest < beat->slowest)
		append_speed(g_string_append(text, " to "), beat->fastest, samplerate);
}

GPtrArray *search_free_lines(const Search *search)
{
	GPtrArray *lines = g_ptr_array_new();

	for (guint i = 0; i < search->lines->len; i++)
		if (!findings_use(search->findings, search_line(search, i)->channel))
			g_ptr_array_add(lines, g_ptr_array_index(search->lines, i));
	return lines;
}

/* A simulation is full of counters and strobes, but the clock of a bus comes in regular bursts. */
static bool has_bursts(const Line *line)
{
	Rhythm rhythm = pulse_meter_rhythm(line->meter);

	return rhythm.kind != RHYTHM_IRREGULAR && rhythm.duty > 0.2 && rhythm.duty < 0.8 &&
	       (double)MAX(line->meter->longest[0], line->meter->longest[1]) > rhythm.period;
}

GPtrArray *search_partners(const Search *search, const Line *clock)
{
	if (!clock->beat.is_clock_like || (search->lines->len > MANY_LINES && !has_bursts(clock)) ||
	    findings_use(search->findings, clock->channel))
		return NULL;

	GPtrArray *lines = search_free_lines(search);

	g_ptr_array_remove(lines, (void *)clock);
	return lines;
}

bool name_suggests(const char *name, const char *word)
{
	g_autofree char *lower = g_ascii_strdown(name, -1);

	return strstr(lower, word) != NULL;
}
