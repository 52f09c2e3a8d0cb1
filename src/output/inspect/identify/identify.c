/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/identify.h"

#include "base/words.h"
#include "output/inspect/identify/clocking.h"
#include "output/inspect/identify/find-can.h"
#include "output/inspect/identify/find-i2c.h"
#include "output/inspect/identify/line-views.h"
#include "output/inspect/identify/spi/find-spi.h"
#include "output/inspect/identify/uart/find-uart.h"

enum { MOST_LINES = 1024, LEAST_COUNT_AT_END = 12 };

/* Those that demand most of a signal come first, and a line is on one bus only. */
static void (*const finders[])(Search *search) = { find_can, find_i2c, find_spi, find_uart };

static guint hash_track(const void *key)
{
	return (guint)(((const Track *)key)->meter->fingerprint >> 32);
}

static gboolean are_twins(const void *first, const void *second)
{
	const Track *one = first, *other = second;

	return one->first_level == other->first_level && one->meter->edges == other->meter->edges &&
	       one->meter->fingerprint == other->meter->fingerprint &&
	       one->meter->time_at[1] == other->meter->time_at[1];
}

static size_t *find_originals(const Survey *survey)
{
	size_t count = survey->recording->logic->len, *originals = g_new(size_t, count);
	g_autoptr(GHashTable) seen = g_hash_table_new(hash_track, are_twins);

	for (size_t i = 0; i < count; i++) {
		Track *track = &survey->tracks[i];
		const Track *original = track->meter ? g_hash_table_lookup(seen, track) : track;

		if (!original)
			g_hash_table_add(seen, track);
		originals[i] = original ? (size_t)(original - survey->tracks) : i;
	}
	return originals;
}

static uint64_t find_grain(const Survey *survey)
{
	uint64_t grain = 0, origin = 0;

	for (size_t i = 0; i < survey->recording->logic->len; i++) {
		const EdgeLog *log = &survey->tracks[i].log;

		for (size_t j = 0; j < log->count && grain != 1; j++) {
			origin = origin ? origin : log->edges[j];
			grain = common_divisor(
				MAX(origin, log->edges[j]) - MIN(origin, log->edges[j]), grain);
		}
	}
	return MAX(1, grain);
}

static GArray *lines_to_search(const Survey *survey, const GArray *frames, Identification *result)
{
	GArray *lines = g_array_new(FALSE, FALSE, sizeof(Line));
	uint64_t grain = find_grain(survey);

	for (size_t i = 0; i < survey->recording->logic->len; i++) {
		const Track *track = &survey->tracks[i];
		Line line = { .channel = i,
			      .name = output_channel(survey->recording->logic, i)->name,
			      .meter = track->meter,
			      .edges = track->log.edges,
			      .count = track->log.count,
			      .first_level = track->first_level,
			      .gaps = track->log.gaps,
			      .frames = frames,
			      .grain = grain };

		if (!track->meter || !track->meter->edges || result->originals[i] != i)
			continue;
		if (track->log.is_abandoned || lines->len == MOST_LINES) {
			result->unsearched++;
			continue;
		}
		line_find_beat(&line);
		g_array_append_val(lines, line);
	}
	return lines;
}

static bool shares_channel(const Finding *one, const Finding *other)
{
	for (size_t i = 0; i < MOST_PINS; i++)
		if (one->pins[i].id && finding_pin_on(other, one->pins[i].channel))
			return true;
	return false;
}

static bool has_rival(const Finding *finding, const GPtrArray *others)
{
	for (guint i = 0; i < others->len; i++)
		if (shares_channel(finding, g_ptr_array_index(others, i)))
			return true;
	return false;
}

static bool has_new_line(const Finding *finding, const GPtrArray *others)
{
	for (size_t i = 0; i < MOST_PINS; i++)
		if (finding->pins[i].id && !findings_use(others, finding->pins[i].channel))
			return true;
	return false;
}

/* Whether it has no fewer lines than any rival, and explains more or has fewer flaws. */
static bool beats_rivals(const Finding *finding, const GPtrArray *others)
{
	bool is_new = has_new_line(finding, others);
	for (guint i = 0; i < others->len; i++) {
		const Finding *other = g_ptr_array_index(others, i);
		size_t pins = finding_pin_count(finding), other_pins = finding_pin_count(other);

		if (shares_channel(finding, other) &&
		    (pins == other_pins ? !is_new && finding->flaws >= other->flaws
		                        : pins < other_pins))
			return false;
	}
	return true;
}

/* Otherwise the spikes that were taken out may have been bits. */
static bool keeps_its_bits(const Finding *finding)
{
	for (size_t i = 0; i < MOST_PINS; i++)
		if ((double)finding->pins[i].deglitched > finding->bit_time / 2)
			return false;
	return true;
}

/* Each further look at the same edges is a further chance of a mistake, so it must show more. */
static bool is_welcome(const Finding *finding, const GPtrArray *findings, ViewKind kind)
{
	if (kind == VIEW_OF_END)
		return !finding->flaws && finding->count >= LEAST_COUNT_AT_END &&
		       !has_rival(finding, findings);
	return keeps_its_bits(finding) && beats_rivals(finding, findings);
}

/* Moves the better findings of a view over, in place of those on the same channels. */
static void merge(GPtrArray *findings, GPtrArray *later, ViewKind kind)
{
	g_autoptr(GPtrArray) welcome = g_ptr_array_new();

	for (guint i = 0; i < later->len; i++)
		if (is_welcome(g_ptr_array_index(later, i), findings, kind))
			g_ptr_array_add(welcome, g_ptr_array_index(later, i));
	/* The chips on one SPI clock stay together. */
	for (guint i = later->len; i--;)
		if (!has_rival(g_ptr_array_index(later, i), welcome))
			g_ptr_array_remove_index(later, i);
	for (guint i = findings->len; i--;)
		if (has_rival(g_ptr_array_index(findings, i), later))
			g_ptr_array_remove_index(findings, i);
	while (later->len)
		g_ptr_array_add(findings, g_ptr_array_steal_index(later, 0));
}

static GPtrArray *findings_new(void)
{
	return g_ptr_array_new_with_free_func((GDestroyNotify)finding_free);
}

static void search_view(GPtrArray *findings, const GArray *lines, ViewKind kind,
                        uint64_t samplerate)
{
	g_autoptr(LineView) view = line_view_new(lines, kind, findings, samplerate);
	g_autoptr(GPtrArray) found = findings_new();

	for (size_t i = 0; view && i < G_N_ELEMENTS(finders); i++)
		finders[i](&(Search){ view->lines, found, samplerate });
	merge(findings, found, kind);
}

static int compare_findings(const void *first, const void *second)
{
	size_t one = finding_first_pin(*(Finding *const *)first)->channel;
	size_t other = finding_first_pin(*(Finding *const *)second)->channel;

	return (one > other) - (one < other);
}

Identification identify(const Survey *survey, uint64_t tail)
{
	Identification result = { .findings = findings_new(), .originals = find_originals(survey) };
	g_autoptr(GArray) frames = g_array_copy(survey->frames);
	g_autoptr(GArray) lines = lines_to_search(survey, frames, &result);

	if (frames->len && frames->len == survey->frame_count)
		g_array_index(frames, Span, frames->len - 1).to += tail;
	for (ViewKind kind = 0; kind < (lines->len > MANY_LINES ? 1 : VIEW_KINDS); kind++)
		search_view(result.findings, lines, kind, survey->recording->samplerate);
	g_ptr_array_sort(result.findings, compare_findings);
	return result;
}

void identification_clear(Identification *identification)
{
	g_clear_pointer(&identification->findings, g_ptr_array_unref);
	g_clear_pointer(&identification->originals, g_free);
}
