/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/line.h"

size_t trace_edges_until(const Trace *trace, uint64_t time)
{
	size_t low = 0, high = trace->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (trace->edges[middle] <= time)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static Trace trace_within(const Line *line, Span span)
{
	Trace whole = line_trace(line);
	size_t first = trace_edges_until(&whole, span.from),
	       end = trace_edges_until(&whole, span.to - 1);

	return trace_part(&whole, first, end);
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
	Trace lead = line_trace(scene->lines[0]);

	for (uint64_t after = scene->span.to;;) {
		size_t next = trace_edges_until(&lead, after);
		const Span *frame =
			next < lead.count ? span_reaching(scene->lines[0]->frames, lead.edges[next])
					  : NULL;

		if (!frame)
			return false;
		scene->span = *frame;
		for (size_t i = 0; i < MOST_SCENE_LINES; i++)
			if (scene->lines[i])
				avoid_gaps(&scene->span, scene->lines[i], lead.edges[next]);
		scene->begins_abruptly = scene->span.from > frame->from;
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

	Trace lead = trace_within(scene->lines[0], scene->span);

	if (lead.count > room)
		scene->span.to = lead.edges[room];
	for (size_t i = 0; i < MOST_SCENE_LINES; i++)
		scene->traces[i] =
			scene->lines[i] ? trace_within(scene->lines[i], scene->span) : (Trace){ 0 };
	scene->used_edges += scene->traces[0].count;
	return true;
}

static inline uint64_t edge_or_end(const Scene *scene, size_t line, size_t edge)
{
	return edge < scene->traces[line].count ? scene->traces[line].edges[edge] : scene->span.to;
}

/* The compiler makes a loop of its own for each constant number of lines. */
static inline size_t merge_traces(const Scene *scene, size_t lines, NarrowRun *runs)
{
	size_t passed[MOST_SCENE_LINES] = { 0 }, count = 0;
	uint64_t next[MOST_SCENE_LINES] = { 0 }, levels = 0;

	for (size_t i = 0; i < lines; i++) {
		levels |= (uint64_t)scene->traces[i].first_level << i;
		next[i] = edge_or_end(scene, i, 0);
	}
	for (uint64_t time = scene->span.from, end; time < scene->span.to; time = end) {
		end = next[0];
		for (size_t i = 1; i < lines; i++)
			end = MIN(end, next[i]);
		runs[count++] = (NarrowRun){ end - time, levels };
		for (size_t i = 0; i < lines; i++)
			if (next[i] == end) {
				levels ^= UINT64_C(1) << i;
				next[i] = edge_or_end(scene, i, ++passed[i]);
			}
	}
	return count;
}

GArray *scene_runs(const Scene *scene)
{
	size_t room = 1;

	for (size_t i = 0; i < MOST_SCENE_LINES; i++)
		room += scene->traces[i].count;

	GArray *runs = g_array_new(FALSE, FALSE, sizeof(NarrowRun));
	NarrowRun *data = (void *)g_array_set_size(runs, (guint)room)->data;
	bool is_alone = !scene->lines[1] && !scene->lines[2] && !scene->lines[3];

	return g_array_set_size(runs,
	                        (guint)(is_alone ? merge_traces(scene, 1, data)
	                                         : merge_traces(scene, MOST_SCENE_LINES, data)));
}

bool line_is_excerpt(const Line *line)
{
	return line->gaps || line->start ||
	       !span_reaching(line->frames, line->edges[line->count - 1]);
}
