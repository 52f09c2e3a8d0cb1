/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/inspect/identify/line-views.h"

#include "output/inspect/identify/clocking.h"
#include "output/inspect/identify/finding.h"
#include "output/inspect/identify/spikes.h"

enum { MOST_END_EDGES = 2048, LEAST_END_EDGES = 256 };

static bool remove_spikes(LineView *view, Line *line, ViewKind kind, uint64_t samplerate)
{
	uint64_t width = spike_limit(line->meter, samplerate, true);
	g_autoptr(GArray) edges = width ? deglitched_edges(line, width) : NULL;
	Line clean = *line;

	if (!edges || !edges->len)
		return false;
	clean.edges = (const void *)edges->data;
	clean.count = edges->len;
	clean.deglitched = width;
	line_find_beat(&clean);
	if (kind == VIEW_WITH_CLEAN_CLOCKS && !clean.beat.is_clock_like)
		return false;
	*line = clean;
	g_ptr_array_add(view->own_edges, g_steal_pointer(&edges));
	return kind == VIEW_WITH_CLEAN_CLOCKS || !clean.beat.is_clock_like;
}

static bool go_to_end(Line *line)
{
	size_t count = MIN(line->count / 4, MOST_END_EDGES);

	if (count < LEAST_END_EDGES)
		return false;
	line->start = line->edges[line->count - count];
	line_find_beat(line);
	return true;
}

/* A clock and its delayed copies have about as many edges, and so keep their order. */
static int compare_as_clocks(const void *first, const void *second)
{
	const Line *one = *(Line *const *)first, *other = *(Line *const *)second;
	uint64_t edges = one->meter->edges / 8, other_edges = other->meter->edges / 8;

	if (one->beat.is_regular != other->beat.is_regular)
		return other->beat.is_regular - one->beat.is_regular;
	return (edges < other_edges) - (edges > other_edges);
}

LineView *line_view_new(const GArray *lines, ViewKind kind, const GPtrArray *findings,
                        uint64_t samplerate)
{
	g_autoptr(LineView) view = g_new(LineView, 1);
	bool is_new = kind == VIEW_AS_CAPTURED;

	view->lines = g_ptr_array_new_with_free_func(g_free);
	view->own_edges = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
	for (guint i = 0; i < lines->len; i++) {
		Line line = g_array_index(lines, Line, i);

		if (kind == VIEW_OF_END && findings_use(findings, line.channel))
			continue;
		if (kind == VIEW_OF_END)
			is_new |= go_to_end(&line);
		else if (kind != VIEW_AS_CAPTURED)
			is_new |= remove_spikes(view, &line, kind, samplerate);
		g_ptr_array_add(view->lines, g_memdup2(&line, sizeof(line)));
	}
	g_ptr_array_sort(view->lines, compare_as_clocks);
	return is_new ? g_steal_pointer(&view) : NULL;
}

void line_view_free(LineView *view)
{
	if (!view)
		return;
	g_ptr_array_unref(view->lines);
	g_ptr_array_unref(view->own_edges);
	g_free(view);
}
