/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/line.h"

size_t wave_edges_until(const Wave *wave, uint64_t time)
{
	size_t low = 0, high = wave->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (wave->edges[middle] <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static Wave whole_wave(const Line *line)
{
	return (Wave){ line->edges, line->count, line->first_level };
}

static Wave wave_within(const Line *line, Span span)
{
	Wave whole = whole_wave(line);
	size_t first = wave_edges_until(&whole, span.from),
	       end = wave_edges_until(&whole, span.to - 1);

	return (Wave){ whole.edges + first, end - first, wave_level_after(&whole, first) };
}

/* The first of some spans in order that ends after `time`, or NULL. */
static const Span *span_reaching(const GArray *spans, uint64_t time)
{
	size_t count = spans ? spans->len : 0, low = 0, high = count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (g_array_index(spans, Span, middle).to <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return low < count ? &g_array_index(spans, Span, low) : NULL;
}

/* Narrows a span to the part without gaps that has `time` in it, or else comes next. */
static void avoid_gaps(Span *span, const Line *line, uint64_t time)
{
	span->from = MAX(span->from, line->start);
	for (guint i = 0; line->gaps && i < line->gaps->len; i++) {
		Span gap = g_array_index(line->gaps, Span, i);

		if (gap.from <= time)
			span->from = MAX(span->from, gap.to);
		else
			span->to = MIN(span->to, gap.from);
	}
}

/* Finds the span around the first line's next edge that all the lines know. */
static bool find_span(Scene *scene)
{
	Wave lead = whole_wave(scene->lines[0]);

	for (uint64_t after = scene->span.to;;) {
		size_t next = wave_edges_until(&lead, after);
		const Span *frame =
			next < lead.count ? span_reaching(scene->lines[0]->frames, lead.edges[next])
					  : NULL;

		if (!frame)
			return false;
		scene->span = *frame;
		for (size_t i = 0; i < MOST_SCENE_LINES; i++)
			if (scene->lines[i])
				avoid_gaps(&scene->span, scene->lines[i], lead.edges[next]);
		if (scene->span.from < lead.edges[next])
			return true;
		after = scene->span.from;
	}
}

bool scene_next(Scene *scene)
{
	size_t room = scene->most_edges ? scene->most_edges - scene->used_edges : SIZE_MAX;

	if (!room || !find_span(scene))
		return false;

	Wave lead = wave_within(scene->lines[0], scene->span);

	if (lead.count > room)
		scene->span.to = lead.edges[room];
	for (size_t i = 0; i < MOST_SCENE_LINES; i++)
		scene->waves[i] =
			scene->lines[i] ? wave_within(scene->lines[i], scene->span) : (Wave){ 0 };
	scene->used_edges += scene->waves[0].count;
	return true;
}

GArray *scene_runs(const Scene *scene)
{
	size_t next[MOST_SCENE_LINES] = { 0 }, room = 1, count = 0;
	uint64_t levels = 0;

	for (size_t i = 0; i < MOST_SCENE_LINES; i++) {
		levels |= (uint64_t)scene->waves[i].first_level << i;
		room += scene->waves[i].count;
	}

	GArray *runs = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(NarrowRun)), (guint)room);

	for (uint64_t time = scene->span.from, end; time < scene->span.to; time = end) {
		end = scene->span.to;
		for (size_t i = 0; i < MOST_SCENE_LINES; i++)
			if (next[i] < scene->waves[i].count)
				end = MIN(end, scene->waves[i].edges[next[i]]);
		g_array_index(runs, NarrowRun, count++) = (NarrowRun){ end - time, levels };
		for (size_t i = 0; i < MOST_SCENE_LINES; i++)
			if (next[i] < scene->waves[i].count &&
			    scene->waves[i].edges[next[i]] == end) {
				levels ^= UINT64_C(1) << i;
				next[i]++;
			}
	}
	return g_array_set_size(runs, (guint)count);
}

bool line_is_excerpt(const Line *line)
{
	return line->gaps || line->start ||
	       !span_reaching(line->frames, line->edges[line->count - 1]);
}
